import { Worker } from "node:worker_threads";
import { RefusedError } from "../../platform/errors.js";

/** What a worker thread runs. Shared buffers in `setup`, such as the lexicon's, are not copied. */
export interface ThreadProgram {
  /** A module whose `prepare(setup)` resolves to the function from a batch to its result. */
  module: URL;
  setup: unknown;
}

export type ThreadReply<Result> = { result: Result } | { error: unknown; refused: boolean } | "ready";

export interface Thread<Batch, Result> {
  /** The batches sent and not yet answered, or infinity until the thread is ready. */
  load(): number;
  run(batch: Batch): Promise<Result>;
  stop(): Promise<unknown>;
}

/** A thread that fails rejects the batches that it holds, and every later one. */
export function startThread<Batch, Result>({ module, setup }: ThreadProgram): Thread<Batch, Result> {
  const worker = new Worker(new URL("./thread-main.js", import.meta.url), {
    workerData: { module: module.href, setup },
  });
  const waiting: { resolve(result: Result): void; reject(error: unknown): void }[] = [];
  let isReady = false;
  let failure: unknown;

  function fail(error: unknown): void {
    failure ??= error;
    isReady = true;
    for (const { reject } of waiting.splice(0)) reject(failure);
  }

  worker.on("error", fail);
  worker.on("exit", (code) => fail(new Error(`A worker thread ended with code ${code}.`)));
  worker.on("message", (reply: ThreadReply<Result>) => {
    if (reply === "ready") isReady = true;
    else if ("result" in reply) waiting.shift()?.resolve(reply.result);
    else fail(reply.refused ? new RefusedError((reply.error as Error).message) : reply.error);
  });

  return {
    load: () => (isReady ? waiting.length : Number.POSITIVE_INFINITY),
    run: (batch) =>
      new Promise((resolve, reject) => {
        if (failure) return reject(failure);
        waiting.push({ resolve, reject });
        worker.postMessage(batch);
      }),
    stop: () => worker.terminate(),
  };
}

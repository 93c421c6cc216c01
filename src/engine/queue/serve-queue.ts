import { once } from "node:events";
import { existsSync } from "node:fs";
import { RefusedError } from "../../platform/errors.js";
import { hashFiles } from "../manifest.js";
import { WORKER_PROGRAM } from "../open-worker.js";
import { openPool, type Pool, threadCount } from "../threads/map-in-threads.js";
import {
  type BatchReference,
  connectQueue,
  filesOf,
  QUEUE_NAME,
  type RunSetup,
  readValue,
  writeValue,
} from "./protocol.js";

const IDLE_MILLISECONDS = 30_000;

export interface ServeQueueOptions {
  /** The address of Redis. */
  queue: string;
  /** The folder that the runs were given as theirs, as this machine sees it. */
  shared: string;
  threads?: number;
  /** Ends the worker, once the batches in hand are done. */
  signal: AbortSignal;
  onReady?: () => void;
  onWarning?: (message: string) => void;
}

/** Batches run on other threads, so this one always renews its locks in time. Short locks soon show a dead worker. */
const LOCKS = { lockDuration: 4000, stalledInterval: 2000, maxStalledCount: 5 };

/** Does the batches of any run on the queue, with the same code as that run's own threads would. */
export async function serveQueue(options: ServeQueueOptions): Promise<void> {
  const { queue, shared, threads, signal, onReady, onWarning } = options;
  const concurrency = threadCount(threads);
  if (!existsSync(shared)) throw new RefusedError(`There is no folder ${shared}.`);
  const release = hashFiles("dist");
  const pools = new Map<string, Pool<unknown, unknown>>();

  /** A run's threads stay ready for its next batch, and go when none comes. */
  function poolOf(run: string, setup: unknown): Pool<unknown, unknown> {
    for (const [other, pool] of pools) if (pool.threads.length === 0) pools.delete(other);
    const size = { minThreads: 0, maxThreads: concurrency, idleTimeout: IDLE_MILLISECONDS };
    const pool = pools.get(run) ?? openPool({ module: WORKER_PROGRAM, setup }, size);
    pools.set(run, pool);
    return pool;
  }

  async function doBatch({ data: reference }: { data: BatchReference }): Promise<void> {
    const files = filesOf(shared, reference);
    if (!existsSync(files.input)) throw new RefusedError("its `shared` folder does not show the run's files.");
    const run = await readValue<RunSetup>(files.setup);
    if (run.release !== release) throw new RefusedError("it is another release of Chartsift.");
    const batch = await readValue(files.input);
    const outcome = await poolOf(reference.run, run.setup)
      .run(batch)
      .catch((error) => ({ error, refused: false }));
    await writeValue(files.output, outcome);
  }

  const { bullmq, connection } = await connectQueue(queue);
  const worker = new bullmq.Worker<BatchReference>(QUEUE_NAME, doBatch, { connection, concurrency, ...LOCKS });
  worker.on("error", (error) => onWarning?.(`Redis: ${error.message}`));
  try {
    await worker.waitUntilReady();
    onReady?.();
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    await worker.close(connection.status !== "ready");
    await Promise.all(Array.from(pools.values(), (pool) => pool.destroy()));
    connection.disconnect();
  }
}

import { once } from "node:events";
import { existsSync } from "node:fs";
import { RefusedError } from "../../platform/errors.js";
import { hashFiles } from "../manifest.js";
import { WORKER_PROGRAM } from "../open-worker.js";
import { type Outcome, startThread, type Thread, type ThreadProgram, threadCount } from "../threads/map-in-threads.js";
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

/** Keeps a thread ready for the next batch of its run, and lets it go when none comes. */
function createThreadPool() {
  const idle = new Set<{ run: string; thread: Thread<unknown, unknown>; timer: NodeJS.Timeout }>();
  return {
    async run(run: string, program: ThreadProgram, batch: unknown): Promise<unknown> {
      const ready = [...idle].find((entry) => entry.run === run);
      if (ready && idle.delete(ready)) clearTimeout(ready.timer);
      const thread = ready?.thread ?? startThread(program);
      const result = await thread.run(batch).catch(async (error) => {
        await thread.stop();
        throw error;
      });
      const entry = { run, thread, timer: setTimeout(() => idle.delete(entry) && thread.stop(), IDLE_MILLISECONDS) };
      idle.add(entry);
      return result;
    },

    async stop(): Promise<void> {
      for (const { timer } of idle) clearTimeout(timer);
      await Promise.all(Array.from(idle, ({ thread }) => thread.stop()));
    },
  };
}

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
  const pool = createThreadPool();

  async function doBatch({ data: reference }: { data: BatchReference }): Promise<void> {
    const files = filesOf(shared, reference);
    if (!existsSync(files.input)) throw new RefusedError("its `shared` folder does not show the run's files.");
    const run = await readValue<RunSetup>(files.setup);
    if (run.release !== release) throw new RefusedError("it is another release of Chartsift.");
    const program = { module: WORKER_PROGRAM, setup: run.setup };
    const outcome: Outcome<unknown> = await pool.run(reference.run, program, await readValue(files.input)).then(
      (result) => ({ result }),
      (error) => ({ error, refused: error instanceof RefusedError }),
    );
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
    await pool.stop();
    connection.disconnect();
  }
}

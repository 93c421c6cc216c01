import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import { RefusedError } from "../../platform/errors.js";
import { makePrivateFolder } from "../../platform/files/private-file.js";
import { removeAtExit } from "../../platform/files/replace-file.js";
import { hashFiles } from "../manifest.js";
import type { WorkerSetup } from "../open-worker.js";
import { inBatches, type Outcome, resultOf } from "../threads/map-in-threads.js";
import {
  type BatchReference,
  connectQueue,
  filesOf,
  QUEUE_NAME,
  type RunSetup,
  readValue,
  writeValue,
} from "./protocol.js";

interface QueueOptions {
  queue: string;
  shared: string;
  signal?: AbortSignal;
  onWarning?: (message: string) => void;
}

const BATCH_SIZE = 256 * 1024;
const BATCHES_AHEAD = 256;
const POLL_MILLISECONDS = 25;
const QUIET_MILLISECONDS = 10_000;
/** What a killed run leaves in Redis is swept after a day. */
const KEPT = { age: 24 * 60 * 60 };

/** Runs batches of items on the workers of a queue. Results come in input order, whoever did a batch and how often. */
export async function* mapOnQueue<Item, Result>(
  items: AsyncIterable<Item>,
  { setup, sizeOf }: { setup: WorkerSetup; sizeOf(item: Item): number },
  { queue: url, shared, signal, onWarning }: QueueOptions,
): AsyncGenerator<Result> {
  const { bullmq, connection } = await connectQueue(url);
  // A lost connection is made again, and commands wait for it.
  const queue = new bullmq.Queue<BatchReference>(QUEUE_NAME, { connection }).on("error", () => {});
  const run = randomUUID();
  const idOf = (batch: number) => `${run}-${batch}`;
  const files = (batch: number) => filesOf(shared, { run, batch });
  const offer = (batch: number) =>
    queue.add("batch", { run, batch }, { jobId: idOf(batch), removeOnComplete: KEPT, removeOnFail: KEPT });
  const hangUp = () => connection.disconnect();
  let [sent, taken, hasWarned] = [0, 0, false];

  async function take(batch: number): Promise<Result> {
    const began = Date.now();
    for (;;) {
      signal?.throwIfAborted();
      const state = await queue.getJobState(idOf(batch));
      if (state === "completed") break;
      if (state === "failed")
        throw new RefusedError(`A worker failed: ${(await queue.getJob(idOf(batch)))?.failedReason}`);
      // Redis has started again without its data.
      if (state === "unknown") for (let lost = batch; lost < sent; lost++) await offer(lost);
      if (!hasWarned && state === "waiting" && Date.now() - began > QUIET_MILLISECONDS) {
        hasWarned = true;
        onWarning?.('waiting for a worker. Start one with "chartsift worker" and the same `queue` and `shared`');
      }
      await setTimeout(POLL_MILLISECONDS);
    }
    const { input, output } = files(batch);
    const outcome = await readValue<Outcome<Result>>(output);
    await Promise.all([rm(input), rm(output), queue.remove(idOf(batch))]);
    return resultOf(outcome);
  }

  signal?.addEventListener("abort", hangUp);
  const spare = removeAtExit(files(0).folder);
  try {
    makePrivateFolder(files(0).folder);
    // Memory that threads share cannot be sent: a worker opens its own.
    const plain = { ...setup, index: { ...setup.index, lexicon: undefined } };
    await writeValue(files(0).setup, { setup: plain, release: hashFiles("dist") } satisfies RunSetup);
    for await (const batch of inBatches(items, sizeOf, BATCH_SIZE)) {
      await writeValue(files(sent).input, batch);
      await offer(sent++);
      if (sent - taken >= BATCHES_AHEAD) yield await take(taken++);
    }
    while (taken < sent) yield await take(taken++);
  } catch (error) {
    signal?.throwIfAborted();
    throw error;
  } finally {
    signal?.removeEventListener("abort", hangUp);
    // Jobs that are left find no files, and end at once.
    await rm(files(0).folder, { recursive: true, force: true, maxRetries: 3 });
    spare();
    await queue.close();
    hangUp();
  }
}

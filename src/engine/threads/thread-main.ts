import { parentPort, workerData } from "node:worker_threads";
import pLimit from "p-limit";
import { explainError, RefusedError } from "../../platform/errors.js";
import type { Outcome } from "./map-in-threads.js";

const prepared = import(workerData.module).then(({ prepare }) => prepare(workerData.setup));
// A failure to prepare is the outcome of every batch.
const announce = () => parentPort?.postMessage("ready");
prepared.then(announce, announce);

const inTurn = pLimit(1);

export default async function runBatch(batch: unknown): Promise<Outcome<unknown>> {
  try {
    return { result: await inTurn(await prepared, batch) };
  } catch (caught) {
    // An error loses its code on the way to another thread.
    const error = explainError(caught);
    return { error, refused: error instanceof RefusedError };
  }
}

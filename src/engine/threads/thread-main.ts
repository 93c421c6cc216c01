import { on } from "node:events";
import { parentPort, workerData } from "node:worker_threads";
import { explainError, RefusedError } from "../../platform/errors.js";
import type { Outcome } from "./map-in-threads.js";

if (!parentPort) throw new Error("This module runs only in a worker thread.");
const reply: (message: Outcome<unknown> | "ready") => void = parentPort.postMessage.bind(parentPort);

try {
  const { prepare } = await import(workerData.module);
  const run = await prepare(workerData.setup);
  reply("ready");
  for await (const [batch] of on(parentPort, "message")) reply({ result: await run(batch) });
} catch (caught) {
  // An error loses its code on the way to another thread.
  const error = explainError(caught);
  reply({ error, refused: error instanceof RefusedError });
}

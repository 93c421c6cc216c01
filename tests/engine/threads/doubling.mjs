import { threadId } from "node:worker_threads";
import { RefusedError } from "../../../dist/platform/errors.js";

export function prepare({ fault }) {
  if (fault === "start") throw new Error("cannot start");
  return (batch) => {
    if (fault === "refuse") throw new RefusedError("not this one");
    if (fault === "exit") process.exit(3);
    return { threadId, doubled: batch.map((item) => item * 2) };
  };
}

import { RefusedError } from "../platform/errors.js";
import type { RunOptions } from "./run.js";

export function checkRunAlone({ run, out, model, reader, dryRun }: Partial<RunOptions> & { run?: string }): void {
  if (run && (out || model || reader || dryRun)) {
    throw new RefusedError("--run scores a finished run, so it takes no --out, --reader, --model or --dry-run.");
  }
}

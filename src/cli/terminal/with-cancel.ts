import { RefusedError } from "../../platform/errors.js";
import { exitWithError } from "./print.js";
import { clearProgress } from "./show-progress.js";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

let cancel: (() => void) | undefined;

const onSignal = () => cancel?.();

/** Lets a signal end the process at once again. */
export function restoreSignals(): void {
  for (const name of STOP_SIGNALS) process.off(name, onSignal);
  cancel = undefined;
}

/**
 * Gives `job` a signal that Ctrl-C, SIGTERM or a closed terminal aborts, with `message` as the reason. If the job has
 * not wound up within the grace, or at a second Ctrl-C, the process exits, and temporary files are removed.
 */
export async function withCancel<Result>(
  message: string,
  job: (signal: AbortSignal) => Promise<Result>,
  { graceSeconds = 3 } = {},
): Promise<Result> {
  const controller = new AbortController();
  const reason = new RefusedError(message);
  // The listeners stay after the job, or a later signal would kill the process without removing its temporary files.
  if (!cancel) for (const name of STOP_SIGNALS) process.on(name, onSignal);
  const giveUp = () => exitWithError(reason);
  cancel = () => {
    cancel = giveUp;
    // The next message covers the ^C that the terminal has echoed.
    if (process.stderr.isTTY) process.stderr.write("\r");
    controller.abort(reason);
    setTimeout(giveUp, graceSeconds * 1000).unref();
  };
  try {
    return await job(controller.signal);
  } catch (error) {
    // A stream or timer reports an abort in its own words.
    if (error instanceof Error && error.name === "AbortError") controller.signal.throwIfAborted();
    throw error;
  } finally {
    clearProgress();
  }
}

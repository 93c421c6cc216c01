import { explainError, RefusedError } from "../../platform/errors.js";
import { unbuiltAddon } from "../../platform/optional-packages.js";
import { printable } from "../../platform/tables/format-table.js";
import { clearProgress } from "./show-progress.js";

export const REFUSED = 2;

/** An unforeseen error's message may quote a note, so only its kind and its place in the code are told. */
function describeFault(error: unknown): string {
  const { name = "error", stack = "" } = error instanceof Error ? error : {};
  const place = /^ {4}at .*[\\/]([\w.-]+\.[cm]?js:\d+):\d+\)?$/m.exec(stack)?.[1];
  return (
    `An unexpected ${name}${place ? ` at ${place}` : ""} stopped the command. Please report it. ` +
    "With CHARTSIFT_DEBUG=1 the details are printed: check them for note text before sharing them."
  );
}

/** Prints what stopped the command, and sets the exit code. Only the first is printed, as the rest follow from it. */
export function reportError(error: unknown): void {
  if (process.exitCode === REFUSED) return;
  process.exitCode = REFUSED;
  clearProgress();
  if (process.env.CHARTSIFT_DEBUG === "1") console.error(error);
  const explained = unbuiltAddon(error) ?? explainError(error);
  const message = explained instanceof RefusedError ? explained.message : describeFault(error);
  console.error(`chartsift: ${message.split("\n").map(printable).join("\n")}`);
}

/** For an error after which the job cannot wind up by itself. */
export function exitWithError(error: unknown): never {
  reportError(error);
  process.exit();
}

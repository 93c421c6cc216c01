import { printable } from "../../platform/tables/format-table.js";
import { clearProgress } from "./show-progress.js";

const DONE_WITH_FAILURES = 1;

/** Prints one line on stderr, clear of any progress. */
export function warn(message: string): void {
  clearProgress();
  console.error(`chartsift: ${printable(message)}`);
}

/** Makes the exit code say that the work was done, but that some items failed. */
export function markFailedItems(): void {
  process.exitCode ||= DONE_WITH_FAILURES;
}

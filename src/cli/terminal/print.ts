import { getHeapStatistics } from "node:v8";
import type { Command } from "commander";
import { explainError, MEMORY_ADVICE, RefusedError } from "../../platform/errors.js";
import { flagOf, printable } from "../../platform/format.js";
import { unbuiltAddon } from "../../platform/optional-packages.js";
import { clearProgress } from "./show-progress.js";

/** The library's options whose flags are not simply their names. */
const OTHER_FLAGS = new Map([
  ["allowHosts", "--allow-host"],
  ["corpora", "--corpus"],
  ["formats", "--format"],
  ["runs", "--run"],
]);

const knownFlags = new Set<string | undefined>();

/** Tells `withFlags` which words in backticks are options, and not commands or columns. */
export function learnFlags({ options, commands }: Command): void {
  for (const { long } of options) knownFlags.add(long);
  commands.forEach(learnFlags);
}

/** The library names its options in backticks, as `asOf`. On the command line that is --as-of. */
export function withFlags(message: string): string {
  return message.replace(/`([a-zA-Z]+)`/g, (quoted, name: string) => {
    const flag = OTHER_FLAGS.get(name) ?? flagOf(name);
    return knownFlags.has(flag) ? flag : quoted;
  });
}

export interface JsonFlag {
  json?: boolean;
}

/** Prints a command's result on stdout: `value` with --json, and otherwise the text for people. */
export function printResult({ json }: JsonFlag, value: object, format: () => string): void {
  clearProgress();
  console.log(json ? JSON.stringify(value, null, 2) : format());
}

const DONE_WITH_FAILURES = 1;

/** Prints one line on stderr, clear of any progress. */
export function warn(message: string): void {
  clearProgress();
  console.error(`chartsift: ${printable(withFlags(message))}`);
}

/** Makes the exit code say that the work was done, but that some items failed. */
export function markFailedItems(): void {
  process.exitCode ||= DONE_WITH_FAILURES;
}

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
  const message = explained instanceof RefusedError ? withFlags(explained.message) : describeFault(error);
  console.error(`chartsift: ${message.split("\n").map(printable).join("\n")}`);
}

/** For an error after which the job cannot wind up by itself. */
export function exitWithError(error: unknown): never {
  reportError(error);
  process.exit();
}

const NEARLY_FULL = 0.8;

/** Node dies of a full heap with no error to catch, so the advice has to come beforehand. */
export function watchMemory(): void {
  const timer = setInterval(() => {
    const heap = getHeapStatistics();
    if (heap.used_heap_size < NEARLY_FULL * heap.heap_size_limit) return;
    clearInterval(timer);
    warn(`Memory is nearly full, and may run out. ${MEMORY_ADVICE}`);
  }, 1000).unref();
}

#!/usr/bin/env node
import { setFlagsFromString } from "node:v8";
import { CommanderError } from "commander";
import { createProgram } from "./create-program.js";
import { exitWithError, REFUSED, reportError, watchMemory } from "./terminal/print.js";
import { clearProgress } from "./terminal/show-progress.js";

/** The mapper is many small functions. Left alone, V8 spends longer optimising them than a run of some MB gains by it. */
function tuneCompiler(): void {
  setFlagsFromString("--max-inlined-bytecode-size-cumulative=300");
  // Later releases have a quick middle tier, and no budget of this name.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=400000 --no-turbo-loop-peeling");
}

tuneCompiler();
// V8 may take a patient's objects for long-lived, and make them in the old heap, which costs a tenth more time.
setFlagsFromString("--no-allocation-site-pretenuring");
process.on("uncaughtException", exitWithError).on("unhandledRejection", exitWithError).on("exit", clearProgress);
// A reader such as `head` may close the pipe early, which is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) =>
  error.code === "EPIPE" ? process.exit() : exitWithError(error),
);
// A closed stderr must not stop the work.
process.stderr.on("error", () => {});
watchMemory();

try {
  await createProgram().parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : REFUSED;
  else reportError(error);
}

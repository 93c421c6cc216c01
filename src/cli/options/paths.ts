import { statSync } from "node:fs";
import type { Command } from "commander";
import { RefusedError } from "../../platform/errors.js";
import { withCancel } from "../terminal/with-cancel.js";

/** Refuses what would quietly name the wrong place: an unset shell variable, or `-` where only a folder will do. */
export function checkPaths(command: Command): void {
  for (const option of command.options) {
    const values: unknown[] = [command.getOptionValue(option.attributeName())].flat();
    if (/<.*(file|folder|path)/.test(option.flags) && values.includes("")) {
      command.error(`error: option '${option.flags}' is empty`);
    }
    if (option.flags.includes("<folder") && values.includes("-")) {
      command.error(`error: option '${option.flags}' takes a folder, not -`);
    }
  }
}

/** The arguments and options that name files to read, each with the ending of a file whose content shows no other. */
const INPUTS: Record<string, string | undefined> = {
  notes: ".txt",
  facts: ".csv",
  optOut: ".txt",
  rules: ".tsv",
  inventory: ".csv",
  protocol: ".yaml",
};

export const isStandardInput = (path: unknown): boolean => path === "-" || path === "/dev/stdin";

export function isPipe(path: unknown): path is string {
  try {
    return isStandardInput(path) || statSync(String(path)).isFIFO();
  } catch {
    // The job says what is wrong with it.
    return false;
  }
}

/** Puts a private file in the place of each pipe among a command's inputs, since files may be read more than once. */
export async function copyPipes(command: Command): Promise<void> {
  const { processedArgs, registeredArguments } = command;
  const inputs = [
    ...registeredArguments.map((argument, at) => [argument.name(), processedArgs[at], at] as const),
    ...Object.entries(command.opts()).map(([name, value]) => [name, value, undefined] as const),
  ].filter(([name, value]) => INPUTS[name] && value !== undefined);
  if (inputs.flatMap(([, value]) => value).filter(isStandardInput).length > 1) {
    throw new RefusedError("Standard input can be read only once. Name a file for the others.");
  }
  for (const [name, value, at] of inputs) {
    const paths: unknown[] = [value].flat();
    for (const [position, path] of paths.entries()) {
      if (!isPipe(path)) continue;
      const { copyPipe, openPipe } = await import("../../input/copy-pipe.js");
      if (isStandardInput(path) && process.stdin.isTTY) console.error("Paste the text, then press Ctrl-D.");
      const pipe = isStandardInput(path) ? { name: "stdin", bytes: process.stdin } : openPipe(path);
      const options = { ...command.opts(), ending: INPUTS[name] ?? "" };
      paths[position] = await withCancel("Cancelled.", () => copyPipe(pipe, options), { graceSeconds: 0 });
    }
    const copied = Array.isArray(value) ? paths : paths[0];
    if (at === undefined) command.setOptionValueWithSource(name, copied, command.getOptionValueSource(name));
    else processedArgs[at] = copied;
  }
}

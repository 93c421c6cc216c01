import type { Command } from "commander";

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

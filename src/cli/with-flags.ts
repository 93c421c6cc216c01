import type { Command } from "commander";
import { flagOf } from "../platform/format.js";

/** The library's options whose flags are not simply their names. */
const OTHER_FLAGS = new Map([
  ["allowHosts", "--allow-host"],
  ["corpora", "--corpus"],
  ["formats", "--format"],
  ["runs", "--run"],
]);

const hasFlag = ({ options, commands }: Command, flag: string): boolean =>
  options.some(({ long }) => long === flag) || commands.some((command) => hasFlag(command, flag));

/** The library names its options in backticks, as `asOf`. On the command line that is --as-of. */
export function withFlags(message: string, program: Command): string {
  return message.replace(/`([a-zA-Z]+)`/g, (quoted, name: string) => {
    const flag = OTHER_FLAGS.get(name) ?? flagOf(name);
    return hasFlag(program, flag) ? flag : quoted;
  });
}

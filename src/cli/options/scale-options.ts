import { type Command, Option } from "commander";
import { parseCount } from "./option-values.js";

export function threadsOption(): Option {
  return new Option("--threads <count>", "threads for large input (default: one a core, up to 8)").argParser(
    parseCount,
  );
}

export function addScaleOptions(command: Command): Command {
  return command
    .addOption(threadsOption())
    .option("--queue <url>", "the Redis server of a queue of workers, such as redis://localhost:6379")
    .option("--shared <folder>", "with --queue: a folder that every machine reaches, for notes and results");
}

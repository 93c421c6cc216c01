import type { Command } from "commander";
import { SPLITS } from "../../evaluation/split.js";
import { choiceOption, jsonOption } from "./shared-options.js";

/** The options that every `evaluate` task has. `gold` says what the task takes as gold. */
export function addGoldOptions(command: Command, gold: string): Command {
  return command
    .requiredOption("--gold <path>", gold)
    .addOption(choiceOption("--split <name>", "score only this part of the gold", SPLITS).default("all"))
    .addOption(jsonOption("the scores"));
}

import type { Command, Option } from "commander";
import { CHOICES, DEFAULT_SETTINGS } from "../../engine/prompting/prompt-settings.js";
import { CALLS } from "../../tasks/drugs/model/relation-settings.js";
import { RELATION_TYPES } from "../../tasks/drugs/relation.js";
import { addEmbeddingOptions } from "./embedding-options.js";
import { choiceOption, parseChoices, parseCount } from "./shared-options.js";

const withDefault = (help: string, name: keyof typeof DEFAULT_SETTINGS): string =>
  `${help} (default: ${DEFAULT_SETTINGS[name]})`;

const choice = (name: keyof typeof CHOICES, help: string): Option =>
  choiceOption(`--${name} <kind>`, withDefault(help, name), CHOICES[name]);

export function addRelationModelOptions(command: Command): Command {
  command
    .optionsGroup("Prompt:")
    .addOption(choice("knowledge", "what is added to the prompt"))
    .addOption(choiceOption("--calls <kind>", `one call for all types, or one for each (default: ${CALLS[0]})`, CALLS))
    .option("--types <names>", "ask the model only for these, such as ADE,Reason", parseChoices(RELATION_TYPES))
    .option("--chunk-characters <count>", withDefault("the most note text in a prompt", "chunkCharacters"), parseCount)
    .addOption(choice("rag", "retrieve entries by sentence and concept, or chunks of the concept file"))
    .option("--rag-depth <count>", withDefault("the entries or chunks in a prompt", "ragDepth"), parseCount)
    .option("--rag-chunk-tokens <count>", withDefault("the size of those chunks", "ragChunkTokens"), parseCount);
  return addEmbeddingOptions(command);
}

import type { Command, Option } from "commander";
import { CHOICES, DEFAULT_SETTINGS } from "../../engine/prompting/prompt-settings.js";
import { printable } from "../../platform/format.js";
import { BUILT_IN_TASKS } from "../../tasks/built-in-tasks.js";
import { CALLS } from "../../tasks/drugs/model/relation-settings.js";
import { RELATION_TYPES } from "../../tasks/drugs/relation.js";
import type { Task } from "../../tasks/task.js";
import { addEmbeddingOptions, addModelOptions, EXAMPLE_MODEL } from "./model-options.js";
import { choiceOption, indexOption, parseChoices, parseCount, rulesOption } from "./shared-options.js";

type TaskHelp = NonNullable<Task["command"]>;

interface TaskCommand extends Partial<TaskHelp> {
  command: Command;
  /** The task's name or file, once the command line is parsed. */
  taskOf(): string;
  /** The parts of a command line that works. */
  example: { task: string; input: string; flags: string };
}

const WITH_MODEL = { flags: ` ${EXAMPLE_MODEL}` };

const EXAMPLES: Record<string, Partial<TaskCommand["example"]>> = {
  arms: { input: "abstracts/", ...WITH_MODEL },
  coreference: WITH_MODEL,
  inference: { input: "pairs.csv" },
  custom: { task: "smoking.yaml", ...WITH_MODEL },
};

const exampleOf = (task: string): TaskCommand["example"] => ({
  task,
  input: "notes.csv",
  flags: "",
  ...EXAMPLES[task],
});

/** A subcommand for each built-in task, and `custom`, which a YAML task's path leads to as well. */
export function taskCommands(parent: Command): TaskCommand[] {
  const builtIn = BUILT_IN_TASKS.flatMap(({ name, command: own }) =>
    own
      ? { ...own, command: parent.command(name).description(own.help), taskOf: () => name, example: exampleOf(name) }
      : [],
  );
  const command = parent
    .command("custom", { isDefault: true })
    .description("a task of your own; the word `custom` may be left out")
    .argument("<task>", "a YAML file, or `pico`");
  parent.hook("preSubcommand", (_, chosen) => {
    const [word] = parent.args;
    if (chosen !== command || /^(custom|pico)$|[./\\]/.test(word ?? "")) return;
    if (word) console.error(`error: unknown task '${printable(word)}'\n`);
    parent.help({ error: true });
  });
  return [...builtIn, { command, taskOf: () => command.args[0], example: exampleOf("custom") }];
}

/** The options that decide how a task reads notes. */
export function addTaskOptions(command: Command, settings: TaskHelp["settings"] = []): Command {
  command.addOption(indexOption()).addOption(rulesOption());
  if (settings.includes("inventory")) command.option("--inventory <file>", "a table of short forms and their senses");
  if (settings.includes("fallback"))
    command.option("--no-fallback", "ask no second question when the first gives nothing");
  command
    .optionsGroup("Prompt:")
    .addOption(
      choiceOption(
        "--knowledge <kind>",
        "what is added to the prompt (default: concepts, where the task has any)",
        CHOICES.knowledge,
      ),
    )
    .option(
      "--chunk-characters <count>",
      `the most note text in a prompt (default: ${DEFAULT_SETTINGS.chunkCharacters})`,
      parseCount,
    )
    .option("--rag-depth <count>", `the entries in a prompt (default: ${DEFAULT_SETTINGS.ragDepth})`, parseCount);
  return addModelOptions(addEmbeddingOptions(command));
}

const withDefault = (help: string, name: keyof typeof DEFAULT_SETTINGS): string =>
  `${help} (default: ${DEFAULT_SETTINGS[name]})`;

const choice = (name: keyof typeof CHOICES, help: string): Option =>
  choiceOption(`--${name} <kind>`, withDefault(help, name), CHOICES[name]);

function addRelationModelOptions(command: Command): Command {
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

/** The options that decide how notes are read, which `evaluate relations` has too. */
export function addRelationReaderOptions(command: Command): Command {
  command.addOption(indexOption()).addOption(rulesOption());
  return addModelOptions(addRelationModelOptions(command));
}

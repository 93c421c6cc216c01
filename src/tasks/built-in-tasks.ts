import type { ResultFiles } from "../engine/folder/purge-run.js";
import { lazily } from "../platform/lazily.js";
import type { ExtractTaskOptions, RowsDefinition } from "./rows/rows-job.js";
import type { Task } from "./task.js";

// No task's code loads until it is used, since the command line reads this list on every start.

export const SCREENING = {
  name: "screening",
  open: lazily(async () => (await import("./screening/screen.js")).openScreening),
  readGold: lazily(async () => (await import("./screening/scoring/score-screening.js")).readScreeningGold),
  planArms: lazily(async () => (await import("./screening/experiment/screening-experiment.js")).planArms),
  loadFiles: () => import("./screening/screening-files.js"),
} satisfies Task;

export const RELATIONS = {
  name: "relations",
  open: lazily(async () => (await import("./drugs/extract-relations.js")).openRelations),
  readGold: lazily(async () => (await import("./drugs/scoring/score-relations.js")).readRelationsGold),
  planArms: lazily(async () => (await import("./drugs/relations-experiment.js")).planArms),
  loadFiles: () => import("./drugs/results/relation-rows.js"),
  loadTraining: lazily(async () => (await import("./drugs/relation-encoding.js")).loadTraining),
  readRows: lazily(async () => (await import("./drugs/relation-encoding.js")).readRunRows),
} satisfies Task;

function rowsTask(rows: RowsDefinition & Pick<Task, "command">): Task {
  const scorer = () => import("./rows/score-rows.js");
  return {
    ...rows,
    open: async (index, options: ExtractTaskOptions, input) =>
      (await import("./rows/rows-job.js")).openRows(rows, index, options, input),
    readGold: async (path, options) => (await scorer()).readRowsGold(rows, path, options),
    planArms: async (experiment, options) => (await scorer()).planRowsArms(rows, experiment, options),
    loadTraining: async (index, options) => (await scorer()).loadRowsTraining(rows, index, options),
  };
}

export const BUILT_IN_TASKS: readonly Task[] = [
  SCREENING,
  RELATIONS,
  rowsTask({
    name: "medications",
    command: {
      help: "list each drug as active, discontinued or neither",
      gold: "a folder of notes with their labelled medications",
    },
    reader: () => import("./drugs/medications/medications-task.js"),
    benchmark: () => import("./drugs/medications/medications-benchmark.js"),
  }),
  rowsTask({
    name: "abbreviations",
    command: {
      help: "expand each ambiguous short form",
      gold: "CASI's file, or any notes to label by reverse substitution",
      settings: ["inventory"],
    },
    reader: () => import("./abbreviations/abbreviations-task.js"),
    benchmark: () => import("./abbreviations/abbreviations-benchmark.js"),
  }),
  rowsTask({
    name: "arms",
    command: { help: "list a trial abstract's arms", gold: "EBM-NLP's token file, or the PICO corpus's brat folder" },
    reader: () => import("./arms/arms-task.js"),
    benchmark: () => import("./arms/arms-benchmark.js"),
  }),
  rowsTask({
    name: "coreference",
    command: {
      help: "find each pronoun's antecedent",
      gold: "a table of pronouns and their antecedents",
      settings: ["fallback", "notes"],
    },
    reader: () => import("./coreference/coreference-task.js"),
    benchmark: () => import("./coreference/coreference-benchmark.js"),
  }),
  rowsTask({
    name: "entities",
    command: {
      help: "tag each mention with its type",
      gold: "PubTator, or a folder of brat, i2b2 2010 or i2b2 2012 files",
    },
    reader: () => import("./entities/entities-task.js"),
    benchmark: () => import("./entities/entities-benchmark.js"),
  }),
  rowsTask({
    name: "codes",
    command: {
      help: "code each note: with an encoder's codes, or its drugs' therapeutic classes",
      gold: "CodiEsp, or a table of notes and their codes",
      settings: ["top", "notes"],
    },
    reader: () => import("./codes/codes-task.js"),
    benchmark: () => import("./codes/codes-benchmark.js"),
  }),
  rowsTask({
    name: "inference",
    command: {
      help: "say whether a premise entails or contradicts a hypothesis",
      gold: "MedNLI, NLI4CT, a table of labelled pairs, or `probe`",
      settings: ["hypothesis"],
    },
    input: async () => (await import("./inference/open-pairs.js")).openPairs,
    reader: () => import("./inference/inference-task.js"),
    benchmark: () => import("./inference/inference-benchmark.js"),
  }),
];

/** Those that `extractTask` and `evaluateTask` take, and that get their subcommands from this list. */
export const ROWS_TASKS = BUILT_IN_TASKS.filter(({ command }) => command);

export const builtInTask = (name: string): Task | undefined => BUILT_IN_TASKS.find((task) => task.name === name);

/** A task by its name, or by the path of its YAML file. */
export async function findTask(nameOrPath: string, among = BUILT_IN_TASKS): Promise<Task> {
  const builtIn = among.find(({ name }) => name === nameOrPath);
  if (builtIn) return builtIn;
  const { readShippedOrOwn } = await import("../platform/yaml/read-shipped-or-own.js");
  const others = ROWS_TASKS.map(({ name }) => name);
  const { file, text } = readShippedOrOwn(nameOrPath, "task", others);
  const definition = (await import("./custom/parse-definition.js")).parseDefinition(text, file);
  const { customTask, customBenchmark } = await import("./custom/custom-task.js");
  return rowsTask({
    name: definition.name,
    file,
    reader: async () => ({ openTask: () => customTask(definition) }),
    benchmark: async () => ({ benchmark: customBenchmark(definition) }),
  });
}

/** Those of every task, since up to release 0.2.0 tasks could share a folder. */
export const loadResultFiles = (): Promise<ResultFiles[]> =>
  Promise.all(BUILT_IN_TASKS.flatMap(({ loadFiles }) => loadFiles?.().then(({ files }) => files) ?? []));

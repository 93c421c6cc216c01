import type { openNotes } from "../engine/open-notes.js";
import type { OpenTask, Row, TaskSettings } from "../engine/task.js";
import type { Benchmark, Subject, SubjectOptions } from "../evaluation/benchmark.js";
import type { OpenExperiment } from "../evaluation/compare/run-arm.js";
import type { Index } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";

export interface TaskEntry {
  help: string;
  /** What `evaluate` takes as gold. */
  gold: string;
  settings?: readonly (keyof TaskSettings | "notes")[];
  /** Its own reader of the input, where that is not plain notes. */
  input?(): Promise<typeof openNotes>;
  task(): Promise<{ openTask: OpenTask }>;
  benchmark(): Promise<{ benchmark: Benchmark }>;
}

/** An entry here gives a task its `extract`, `evaluate` and `compare`. Nothing loads until it runs. */
export const BUILT_IN_TASKS: Record<string, TaskEntry> = {
  medications: {
    help: "list each drug as active, discontinued or neither",
    gold: "a folder of notes with their labelled medications",
    task: () => import("./drugs/medications/medications-task.js"),
    benchmark: () => import("./drugs/medications/medications-benchmark.js"),
  },
  abbreviations: {
    help: "expand each ambiguous short form",
    gold: "CASI's file, or any notes to label by reverse substitution",
    settings: ["inventory"],
    task: () => import("./abbreviations/abbreviations-task.js"),
    benchmark: () => import("./abbreviations/abbreviations-benchmark.js"),
  },
  arms: {
    help: "list a trial abstract's arms",
    gold: "EBM-NLP's token file, or the PICO corpus's brat folder",
    task: () => import("./arms/arms-task.js"),
    benchmark: () => import("./arms/arms-benchmark.js"),
  },
  coreference: {
    help: "find each pronoun's antecedent",
    gold: "a table of pronouns and their antecedents",
    settings: ["fallback", "notes"],
    task: () => import("./coreference/coreference-task.js"),
    benchmark: () => import("./coreference/coreference-benchmark.js"),
  },
  entities: {
    help: "tag each mention with its type",
    gold: "PubTator, or a folder of brat, i2b2 2010 or i2b2 2012 files",
    task: () => import("./entities/entities-task.js"),
    benchmark: () => import("./entities/entities-benchmark.js"),
  },
  codes: {
    help: "code each note: with an encoder's codes, or its drugs' therapeutic classes",
    gold: "CodiEsp, or a table of notes and their codes",
    settings: ["top", "notes"],
    task: () => import("./codes/codes-task.js"),
    benchmark: () => import("./codes/codes-benchmark.js"),
  },
  inference: {
    help: "say whether a premise entails or contradicts a hypothesis",
    gold: "MedNLI, NLI4CT, a table of labelled pairs, or `probe`",
    settings: ["hypothesis"],
    input: async () => (await import("./inference/open-pairs.js")).openPairs,
    task: () => import("./inference/inference-task.js"),
    benchmark: () => import("./inference/inference-benchmark.js"),
  },
};

interface LargeTask {
  experiment(): Promise<{ openExperiment: OpenExperiment }>;
  training?(): Promise<{
    openSubject(index: Index, options: SubjectOptions): Subject;
    readRunRows(folder: string, notes: readonly Note[]): Promise<Map<string, Row[]>>;
  }>;
}

/** The tasks that have files and scorers of their own, with what `compare` and `train` need of each. */
export const LARGE_TASKS = new Map<string, LargeTask>([
  ["screening", { experiment: () => import("./screening/experiment/screening-experiment.js") }],
  [
    "relations",
    {
      experiment: () => import("./drugs/experiment/relations-experiment.js"),
      training: () => import("./drugs/relation-training.js"),
    },
  ],
]);

import type { ResultFiles } from "../engine/folder/purge-run.js";
import type { NoteInput, openNotes } from "../engine/open-notes.js";
import type { Encoding, Finding, Item, Job, TaskOptions, TaskSettings, TrainingNote } from "../engine/task.js";
import type { GoldOptions, TestSet } from "../evaluation/benchmark.js";
import type { ScoredRun, Scoring } from "../evaluation/compare/comparison.js";
import type { Arm, Experiment } from "../evaluation/compare/experiment.js";
import type { Index } from "../indexing/open-index.js";
import type { VectorOptions } from "../indexing/open-vectors.js";
import type { Note } from "../input/note.js";
import type { NoteOptions } from "../input/note-options.js";

/** All that running, `evaluate`, `compare`, `train`, `purge` and the workers know of a task. */
export interface Task<Options = object, Summary = unknown, Extra = object, About = object, Scores = object> {
  name: string;
  /** Gives it subcommands of `extract` and `evaluate`. `gold` says what the second takes. */
  command?: { help: string; gold: string; settings?: readonly (keyof TaskSettings | "notes")[] };
  open(index: Index, options: Options, input: NoteInput): Promise<Job<Item, unknown, Summary, Extra>>;
  readGold(path: string, options: Partial<Options> & Omit<GoldOptions, "notes">): Promise<Gold<Options, About, Scores>>;
  /** Checks the task's part of an experiment and reads its gold, before any arm runs. */
  planArms(experiment: Experiment, options: Pick<TaskOptions, "index" | "onWarning">): Promise<Plan<Options, Summary>>;
  /** For a task that writes more than JSON lines, so that a patient can be erased from them. */
  loadFiles?(): Promise<{ files: ResultFiles }>;
  /** Absent where no encoder can learn the task. */
  loadTraining?(index: Index, options: GoldOptions): Promise<Training>;
  /** A finished run's results as rows, by note, where its files are not the engine's. */
  readRows?(folder: string, notes: readonly Note[]): Promise<Map<string, Finding[]>>;
}

/** A labelled set, and the run that is scored on it. */
export interface Gold<Options, About, Scores> {
  input: NoteInput;
  /** What the run must be given, whatever the user asks. */
  options?: Partial<Options>;
  /** Told by a dry run too. */
  about: About;
  score(folder: string): Promise<Scores>;
}

export type ArmOptions = TaskOptions & VectorOptions;

export interface PlannedArm<Options, Summary> extends Arm {
  options: Partial<Options>;
  /** Sets up any control, which may add options, and says how the run in `options.out` is scored. */
  open(
    index: Index,
    options: ArmOptions,
  ): Promise<{ options?: Partial<Options>; score(summary: Summary): Promise<ScoredRun>; close?(): void }>;
}

export interface Plan<Options, Summary> {
  input: NoteInput;
  scoring: Scoring;
  arms: PlannedArm<Options, Summary>[];
}

export interface Training {
  encoding: Encoding;
  openInput(input: NoteInput, options: NoteOptions & TaskSettings): ReturnType<typeof openNotes>;
  /** A part of a gold set, both to learn from and to be scored on. */
  readExamples(paths: readonly string[], part: GoldOptions): Promise<{ trainSet: TrainingNote[]; testSet: TestSet }>;
}

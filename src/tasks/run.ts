import { withChosenIndex } from "../engine/choose-index.js";
import type { NoteInput } from "../engine/open-notes.js";
import type { TaskSummary } from "../engine/rows/row-files.js";
import { readByRules, runJob, type SharedJob, type TaskResult } from "../engine/run-job.js";
import type { TaskOptions } from "../engine/task.js";
import type { Index } from "../indexing/open-index.js";
import { findTask, loadResultFiles, RELATIONS, ROWS_TASKS, SCREENING } from "./built-in-tasks.js";
import type { ExtractRelationsOptions } from "./drugs/extract-relations.js";
import type { ExtractTaskOptions } from "./rows/rows-job.js";
import type { ScreenOptions, ScreenResult } from "./screening/screen.js";
import type { Task } from "./task.js";

/** Runs any task over its input, and writes its files, report and manifest to `out`. */
export function runTask<Options, Summary, Extra>(
  task: Pick<Task<Options, Summary, Extra>, "name" | "open">,
  input: NoteInput,
  options: Options & TaskOptions,
  openedIndex?: Index,
): Promise<TaskResult<Summary> & Extra> {
  const host = { module: import.meta.url, task: task.name, loadResultFiles };
  const run = async (index: Index) => runJob(await task.open(index, options, input), { ...host, index }, options);
  return openedIndex ? run(openedIndex) : withChosenIndex(input, options, run);
}

/** A thread's or a queue worker's share of a run by rules. */
export async function openWork(index: Index, shared: SharedJob) {
  const task = await findTask(shared.task);
  return readByRules(await task.open(index, shared.options, []), shared);
}

/** Screens the patients in `paths` against a protocol, and writes verdicts, cohort, report and manifest to `out`. */
export const screen = (paths: readonly string[], options: ScreenOptions): Promise<ScreenResult> =>
  runTask(SCREENING, paths, options);

/** Finds each drug's signature, reasons and harms, and writes them to `out` with a report and a manifest. */
export const extractRelations = (input: NoteInput, options: ExtractRelationsOptions) =>
  runTask(RELATIONS, input, options);

/** Runs a built-in task or a YAML file's, and writes its rows to `out` with a report and a manifest. */
export async function extractTask(task: string, input: NoteInput, options: ExtractTaskOptions) {
  return (await runTask(await findTask(task, ROWS_TASKS), input, options)) as TaskResult<TaskSummary>;
}

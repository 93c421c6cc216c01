import { readRows } from "../engine/rows/row-file.js";
import { checkRunAlone } from "../engine/run.js";
import type { GoldContext } from "../evaluation/benchmark.js";
import { readCases, scoreCases } from "../evaluation/cases.js";
import type { Counts, PrecisionRecall } from "../evaluation/precision-recall.js";
import { openIndex } from "../indexing/open-index.js";
import { withFolder } from "../platform/files/with-folder.js";
import { type ExtractTaskOptions, type ExtractTaskResult, extractRows } from "./extract-task.js";
import { findTask } from "./find-task.js";

export interface EvaluateTaskOptions extends Partial<ExtractTaskOptions & Pick<GoldContext, "split" | "notes">> {
  gold: string;
  /** Scores this many cases, the same ones each time. */
  limit?: number;
  /** A finished run's folder. Without it, the gold's notes are read now, into `out` if given. */
  run?: string;
}

export interface TaskEvaluation extends ExtractTaskResult {
  description: string;
  cases: number;
  /** The last is "all". Absent for a dry run, as `scores` is. */
  groups?: ({ group: string } & Counts & PrecisionRecall)[];
  /** The task's own scores, by name. */
  scores?: Record<string, number>;
}

export async function evaluateTask(task: string, options: EvaluateTaskOptions): Promise<TaskEvaluation> {
  const { gold, run, out, split = "all" } = options;
  checkRunAlone(options);
  const found = await findTask(task);
  const { benchmark } = await found.benchmark();
  const index = await openIndex(options.index, { rules: options.rules });
  try {
    const { all, cases, notes, targets } = await readCases(benchmark, gold, { ...options, index, split });
    const about = { description: benchmark.description, cases: cases.length };
    const score = async (folder: string) =>
      scoreCases(benchmark, await readRows(folder, found.name, notes), { all, cases, index });
    if (run) return { ...about, ...(await score(run)) };
    return await withFolder(out, async (folder) => {
      const result = await extractRows(found, notes, { ...options, targets, out: folder }, index);
      return { ...about, ...result, ...(result.summary && (await score(folder))) };
    });
  } finally {
    index.close();
  }
}

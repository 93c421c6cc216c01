import type { TaskSummary } from "../engine/rows/row-files.js";
import type { TaskResult } from "../engine/run-job.js";
import type { TaskOptions } from "../engine/task.js";
import type { GoldOptions } from "../evaluation/benchmark.js";
import type { Counts, PrecisionRecall } from "../evaluation/precision-recall.js";
import { RefusedError } from "../platform/errors.js";
import { withFolder } from "../platform/files/with-folder.js";
import { findTask, RELATIONS, ROWS_TASKS, SCREENING } from "./built-in-tasks.js";
import type { ExtractRelationsOptions } from "./drugs/extract-relations.js";
import type { ExtractTaskOptions } from "./rows/rows-job.js";
import type { ScreeningScores } from "./screening/scoring/score-screening.js";
import type { EvaluateScreeningOptions } from "./screening/screen.js";
import type { Task } from "./task.js";

export interface EvaluateOptions extends Partial<TaskOptions>, Omit<GoldOptions, "notes"> {
  gold: string;
  /** A finished run's folder. Without it, the gold's notes are read now, into `out` if given. */
  run?: string;
}

/** Scores any task on its gold. A dry run has no scores. */
export async function evaluate<Options, Summary, Extra, About, Scores>(
  task: Pick<Task<Options, Summary, Extra, About, Scores>, "name" | "open" | "readGold">,
  options: NoInfer<Partial<Options>> & EvaluateOptions,
): Promise<About & TaskResult<Summary> & Partial<Extra & Scores>> {
  const { run, out, model, reader, dryRun } = options;
  if (run && (out || model || reader || dryRun))
    throw new RefusedError("`run` scores a finished run, so it takes no `out`, `reader`, `model` or `dryRun`.");
  const gold = await task.readGold(options.gold, options);
  const found = await (run
    ? gold.score(run)
    : withFolder(out, async (folder) => {
        const { runTask } = await import("./run.js");
        const settled: TaskOptions = { ...options, ...gold.options, out: folder };
        return {
          ...(await runTask(task, gold.input, settled as Options & TaskOptions)),
          ...(!dryRun && (await gold.score(folder))),
        };
      }));
  return { ...gold.about, ...(found as TaskResult<Summary> & Partial<Extra & Scores>) };
}

export interface EvaluateTaskOptions extends Partial<ExtractTaskOptions>, EvaluateOptions, GoldOptions {}

export interface TaskEvaluation extends TaskResult<TaskSummary> {
  description: string;
  cases: number;
  /** The last is "all". Absent for a dry run, as `scores` is. */
  groups?: ({ group: string } & Counts & PrecisionRecall)[];
  /** The task's own scores, by name. */
  scores?: Record<string, number>;
}

export async function evaluateTask(task: string, options: EvaluateTaskOptions): Promise<TaskEvaluation> {
  return (await evaluate(await findTask(task, ROWS_TASKS), options)) as TaskEvaluation;
}

/** `gold` is a brat folder, the ADE corpus, PHEE or MACCROBAT. `run` may be a folder of `.ann` files. */
export interface EvaluateRelationsOptions extends Partial<ExtractRelationsOptions>, EvaluateOptions {}

export const evaluateRelations = (options: EvaluateRelationsOptions) => evaluate(RELATIONS, options);

export async function evaluateScreening(options: EvaluateScreeningOptions): Promise<ScreeningScores> {
  const { scores } = await evaluate(SCREENING, options);
  if (!scores) throw new RefusedError("A dry run has no verdicts to score.");
  return scores;
}

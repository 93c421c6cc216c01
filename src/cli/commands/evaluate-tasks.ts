import type { Command } from "commander";
import { cautionsOf } from "../../engine/pages/cautions-of.js";
import { formatTable } from "../../platform/tables/format-table.js";
import type { EvaluateTaskOptions } from "../../tasks/evaluate-task.js";
import { addExamples } from "../add-examples.js";
import type { ModelFlags } from "../options/model-options.js";
import { addGoldOptions, parseCount, threadsOption } from "../options/shared-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { formatScores } from "./format-scores.js";
import { addTaskOptions, taskCommands } from "./task-commands.js";

export function addEvaluateTasks(evaluate: Command): void {
  for (const { command, gold = "JSON Lines with id, text and answer", settings, taskOf, example } of taskCommands(
    evaluate,
  )) {
    addGoldOptions(command.description(`score: ${command.description()}`), gold)
      .option("--run <folder>", "a finished run (default: read the gold's notes now)")
      .option("--out <folder>", "keep the run that is made, so that a model's can resume")
      .option("--limit <count>", "score only this many cases, the same ones each time", parseCount)
      .addOption(threadsOption());
    addExamples(command, `evaluate ${example.task} --gold gold/ --split held-out${example.flags}`);
    if (settings?.includes("notes"))
      command.option("--notes <path>", "the notes that the gold's ids and offsets point into");
    if (settings?.includes("top"))
      command.option("--top <count>", "score this many of the most frequent codes (default: 50)", parseCount);
    addTaskOptions(command, settings).action(async () => {
      const flags = command.opts<ModelFlags & EvaluateTaskOptions & JsonFlag>();
      const { evaluateTask } = await import("../../tasks/evaluate-task.js");
      const { description, cases, groups, scores, summary, model } = await runFromFlags(flags, (options) =>
        evaluateTask(taskOf(), { ...flags, ...options }),
      );
      if (!groups) return;
      const own = Object.entries(scores ?? {}).map(([name, score]) => [
        name,
        Number.isInteger(score) ? score : score.toFixed(3),
      ]);
      const parts = [
        `Split: ${flags.split}. Cases: ${cases}. ${description}`,
        formatScores("group", groups),
        ...(own.length > 0 ? [formatTable(["score", "value"], own)] : []),
        ...(summary ? cautionsOf(summary) : []),
      ];
      const { dropped, failedNotes } = summary ?? {};
      printResult(flags, { description, cases, groups, scores, dropped, failedNotes, model }, () => parts.join("\n\n"));
    });
  }
}

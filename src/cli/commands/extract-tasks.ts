import type { Command } from "commander";
import { cautionsOf } from "../../engine/pages/cautions-of.js";
import { formatTable, printable } from "../../platform/tables/format-table.js";
import type { ExtractTaskOptions } from "../../tasks/extract-task.js";
import { addExamples } from "../add-examples.js";
import type { ModelFlags } from "../options/model-options.js";
import { addNoteOptions, NOTES_HELP, noteOptionsFrom } from "../options/note-options.js";
import { addScaleOptions, jsonOption, reportTextOption } from "../options/shared-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { printResult } from "../terminal/print-result.js";
import { addTaskOptions, taskCommands } from "./task-commands.js";

export function addExtractTasks(extract: Command): void {
  for (const { command, settings, taskOf, example } of taskCommands(extract)) {
    command
      .argument("<notes...>", NOTES_HELP)
      .requiredOption("--out <folder>", "where the rows, report and manifest go")
      .addOption(reportTextOption())
      .addOption(jsonOption());
    addExamples(command, `extract ${example.task} ${example.input} --out out/run${example.flags}`);
    if (settings?.includes("hypothesis"))
      command.option("--hypothesis <text>", "what to ask of every note (default: each row has its own)");
    addTaskOptions(addScaleOptions(addNoteOptions(command)), settings).action(async () => {
      const flags = command.opts<ModelFlags & ExtractTaskOptions>();
      const { extractTask } = await import("../../tasks/extract-task.js");
      const { summary, model } = await runFromFlags(flags, (options) =>
        extractTask(taskOf(), command.processedArgs.at(-1), {
          ...flags,
          ...options,
          ...noteOptionsFrom(flags),
        }),
      );
      if (!summary) return;
      const table = formatTable(["found", "count"], Object.entries(summary.counts));
      printResult(flags, { ...summary, model }, () =>
        [table, ...cautionsOf(summary), `Report: ${printable(summary.report)}`].join("\n\n"),
      );
    });
  }
}

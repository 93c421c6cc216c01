import type { Command } from "commander";
import { printable } from "../../platform/format.js";
import type { CompareOptions } from "../../tasks/compare.js";
import { addExamples } from "../add-examples.js";
import { addEmbeddingOptions, addModelOptions, EXAMPLE_MODEL, type ModelFlags } from "../options/model-options.js";
import { noteOptionsFrom } from "../options/note-options.js";
import { indexOption, jsonOption, threadsOption } from "../options/shared-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { printResult } from "../terminal/print.js";
import { clearProgress } from "../terminal/show-progress.js";

export function addCompareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("compare methods on a labelled corpus, with intervals")
    .argument("<experiment>", "a YAML file of the task, the gold and the arms")
    .requiredOption("--out <folder>", "where the tables, plots, page and each arm's run go")
    .option("--gold <path>", "the labelled corpus, in place of the file's")
    .addOption(indexOption())
    .addOption(threadsOption())
    .addOption(jsonOption("the comparison"));
  addExamples(command, `compare experiment.yaml --out out/experiment ${EXAMPLE_MODEL}`);
  addEmbeddingOptions(addModelOptions(command));
  command.options.find(({ long }) => long === "--reader")?.hideHelp();
  command.action(async (file: string, flags: ModelFlags & CompareOptions) => {
    if (flags.reader) command.error("error: each arm's reader is set in the experiment file");
    const { compare } = await import("../../tasks/compare.js");
    const { onFailure, onWarning } = noteOptionsFrom({});
    const onArm: CompareOptions["onArm"] = (name, at, arms) => {
      clearProgress();
      console.error(`Arm ${at} of ${arms}: ${printable(name)}`);
    };
    const {
      comparison,
      model,
      report = "",
    } = await runFromFlags(flags, (options) => compare(file, { ...flags, ...options, onArm, onFailure, onWarning }));
    if (!comparison) return;
    const { formatComparison } = await import("../../evaluation/compare/report/format-tables.js");
    printResult(
      flags,
      { ...comparison, model, report },
      () => `${formatComparison(comparison)}\n\nReport: ${printable(report)}`,
    );
  });
}

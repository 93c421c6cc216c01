import type { Command } from "commander";
import type { ScreenOptions } from "../../tasks/screening/screen.js";
import { addExamples } from "../add-examples.js";
import { addEmbeddingOptions, addModelOptions, EXAMPLE_MODEL, type ModelFlags } from "../options/model-options.js";
import { addNoteOptions, NOTES_HELP, noteOptionsFrom } from "../options/note-options.js";
import {
  addScaleOptions,
  choiceOption,
  factsOption,
  indexOption,
  jsonOption,
  parseCount,
  reportTextOption,
  rulesOption,
} from "../options/shared-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { printResult, warn } from "../terminal/print.js";

export type ScreenFlags = ModelFlags & ScreenOptions;

/** Everything but `--protocol` and `--out`. */
export function addScreenOptions(command: Command): Command {
  command
    .addOption(indexOption())
    .option("--as-of <date>", 'the date taken as "now" (default: today, or what the protocol says)')
    .addOption(rulesOption())
    .addOption(factsOption())
    .option("--include-deceased", "screen patients who are recorded as dead too");
  return addEmbeddingOptions(addModelOptions(addScaleOptions(addNoteOptions(command))))
    .addOption(
      choiceOption(
        "--knowledge <kind>",
        "what the model reads: sentences with the concepts, the nearest ones, or all",
        ["concepts", "rag", "none"],
      ).default("concepts"),
    )
    .option("--rag-depth <count>", "sentences a criterion, with --knowledge rag (default: 10)", parseCount)
    .option("--ask-all", "ask the model even about patients whom the rules have ruled out");
}

export function warnOfChanges(changes: readonly string[] = []): void {
  for (const change of changes) warn(`since the last run here, ${change}`);
}

export function addScreenCommand(program: Command): void {
  const command = program
    .command("screen")
    .description("screen patients against eligibility criteria")
    .argument("[notes...]", NOTES_HELP)
    .option("--corpus <folder>", "screen a stored corpus in place of notes")
    .requiredOption("--protocol <name or file>", "a YAML file, or a shipped protocol such as n2c2-2018")
    .requiredOption("--out <folder>", "where the verdicts, cohort table, report and manifest go")
    .option("--replace", "replace a reviewed run even if the notes lack its patients")
    .addOption(reportTextOption())
    .addOption(jsonOption());
  addExamples(
    command,
    "screen notes.csv --protocol n2c2-2018 --out out/n2c2",
    "screen notes/ --facts labs.csv --protocol trial.yaml --as-of 2025-06-30 --out out/trial",
    `screen notes.csv --protocol trial.yaml --out out/trial ${EXAMPLE_MODEL}`,
  );
  addScreenOptions(command).action(async (paths: string[], flags: ScreenFlags) => {
    if (paths.length === 0 && !flags.facts && !flags.corpus)
      command.error("error: give the notes to screen, --facts or --corpus");
    const { screen } = await import("../../tasks/run.js");
    const { summary, asOf, changes, model } = await runFromFlags(flags, (options) =>
      screen(paths, { ...flags, ...options, ...noteOptionsFrom(flags) }),
    );
    warnOfChanges(changes);
    if (!summary) return;
    const { formatScreening } = await import("../../tasks/screening/ranking/format-screening.js");
    const { protocol, counts, funnel, deceased, failures, report } = summary;
    const totals = { counts, deceased: deceased.length, funnel };
    const brief = { protocol: protocol.name, asOf, ...totals, failures, changes, model, report };
    printResult(flags, brief, () => `As of ${asOf}.\n\n${formatScreening(summary)}`);
  });
}

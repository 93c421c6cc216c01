import { type Command, Option } from "commander";
import { cautionsOf } from "../../engine/pages/cautions-of.js";
import { formatTable, printable } from "../../platform/format.js";
import type { ExtractRelationsOptions } from "../../tasks/drugs/extract-relations.js";
import { formatRelations, RELATION_FORMATS, type RelationFormat } from "../../tasks/drugs/results/relations-summary.js";
import type { ExtractTaskOptions } from "../../tasks/rows/rows-job.js";
import { addExamples } from "../add-examples.js";
import { EXAMPLE_MODEL, type ModelFlags } from "../options/model-options.js";
import { addNoteOptions, NOTES_HELP, noteOptionsFrom } from "../options/note-options.js";
import { addScaleOptions, jsonOption, parseChoices, reportTextOption } from "../options/shared-options.js";
import { addRelationReaderOptions, addTaskOptions, taskCommands } from "../options/task-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { printResult } from "../terminal/print.js";

function addExtractTasks(extract: Command): void {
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
      const { extractTask } = await import("../../tasks/run.js");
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

type ExtractFlags = ModelFlags & ExtractRelationsOptions & { format?: RelationFormat[] };

export function addExtractCommand(program: Command): void {
  const extract = program.command("extract").description("extract facts from notes");
  const command = extract
    .command("relations")
    .description("find each drug's strength, dosage, form, route, frequency, duration, reason and adverse events")
    .argument("<notes...>", NOTES_HELP)
    .requiredOption("--out <folder>", "where the relations, medication table, report and manifest go")
    .addOption(
      new Option("--format <names>", "also write brat or fhir (repeatable)").argParser(parseChoices(RELATION_FORMATS)),
    )
    .addOption(reportTextOption())
    .addOption(jsonOption());
  const example = "extract relations notes.csv --out out/drugs";
  addExamples(extract, example, "extract medications notes.csv --out out/medications");
  addExamples(command, example, `${example} --format brat ${EXAMPLE_MODEL}`);
  addRelationReaderOptions(addScaleOptions(addNoteOptions(command))).action(
    async (paths: string[], flags: ExtractFlags) => {
      const { extractRelations } = await import("../../tasks/run.js");
      const { summary, model } = await runFromFlags(flags, (options) =>
        extractRelations(paths, {
          ...flags,
          ...options,
          ...noteOptionsFrom(flags),
          formats: flags.format,
        }),
      );
      if (!summary) return;
      printResult(flags, { ...summary, model }, () => formatRelations(summary));
    },
  );
  addExtractTasks(extract);
}

import { type Command, Option } from "commander";
import type { ExtractRelationsOptions } from "../../tasks/drugs/extract-relations.js";
import { RELATION_FORMATS, type RelationFormat } from "../../tasks/drugs/results/relations-summary.js";
import { addExamples } from "../add-examples.js";
import { addModelOptions, EXAMPLE_MODEL, type ModelFlags } from "../options/model-options.js";
import { addNoteOptions, NOTES_HELP, noteOptionsFrom } from "../options/note-options.js";
import { addRelationModelOptions } from "../options/relation-model-options.js";
import {
  addScaleOptions,
  indexOption,
  jsonOption,
  parseChoices,
  reportTextOption,
  rulesOption,
} from "../options/shared-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { printResult } from "../terminal/print-result.js";
import { addExtractTasks } from "./extract-tasks.js";

type ExtractFlags = ModelFlags & ExtractRelationsOptions & { format?: RelationFormat[] };

/** The options that decide how notes are read, which `evaluate relations` has too. */
export function addRelationReaderOptions(command: Command): Command {
  command.addOption(indexOption()).addOption(rulesOption());
  return addModelOptions(addRelationModelOptions(command));
}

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
      const { extractRelations } = await import("../../tasks/drugs/extract-relations.js");
      const { summary, model } = await runFromFlags(flags, (options) =>
        extractRelations(paths, {
          ...flags,
          ...options,
          ...noteOptionsFrom(flags),
          formats: flags.format,
        }),
      );
      if (!summary) return;
      const { formatRelations } = await import("../../tasks/drugs/results/format-relations.js");
      printResult(flags, { ...summary, model }, () => formatRelations(summary));
    },
  );
  addExtractTasks(extract);
}

import { type Command, InvalidArgumentError } from "commander";
import type { AddToCorpusOptions } from "../../engine/add-to-corpus.js";
import { addExamples } from "../add-examples.js";
import { addNoteOptions, noteOptionsFrom } from "../options/note-options.js";
import { isPipe } from "../options/paths.js";
import { addScaleOptions, factsOption, indexOption, jsonOption, rulesOption } from "../options/shared-options.js";
import { type JsonFlag, printResult } from "../terminal/print.js";
import { jobProgress } from "../terminal/show-progress.js";
import { withCancel } from "../terminal/with-cancel.js";

/** A corpus knows patients and faults by the names of their files, and would take one pipe for another. */
function parseFiles(path: string, earlier: string[] = []): string[] {
  if (isPipe(path))
    throw new InvalidArgumentError("A corpus keeps track of files by name. Save the pipe's content to one.");
  return [...earlier, path];
}

export function addCorpusCommand(program: Command): void {
  const corpus = program.command("corpus").description("keep tagged notes, so that the next protocol is a query");
  const command = corpus
    .command("add")
    .description("store and tag new and changed notes; with none, bring the stored tags up to date")
    .argument("[notes...]", "files or folders of notes", parseFiles)
    .requiredOption("--corpus <folder>", "the corpus, which is made if need be")
    .option("--replace", "the input holds each of its patients' whole record: drop their other notes")
    .addOption(factsOption().argParser(parseFiles))
    .addOption(indexOption())
    .addOption(rulesOption())
    .addOption(jsonOption());
  const example = "corpus add notes.csv --corpus hospital";
  addExamples(corpus, example, "screen hospital --protocol trial.yaml --out out/trial");
  addExamples(command, example, "corpus add export/ --facts labs.csv --corpus hospital --replace");
  addScaleOptions(addNoteOptions(command)).action(async (paths: string[], flags: AddToCorpusOptions & JsonFlag) => {
    const { addToCorpus } = await import("../../engine/add-to-corpus.js");
    const [storing, tagging] = [jobProgress("Storing"), jobProgress("Tagging")];
    const progress: Partial<AddToCorpusOptions> = {
      onRead: storing.onRead,
      onTotal: (total) => (total.patients === undefined ? tagging : storing).onTotal(total),
      onStore: (patients) => storing.onProgress(patients, undefined),
      onProgress: (notes) => tagging.onProgress(notes, undefined),
    };
    const summary = await withCancel("Cancelled. The same command completes the corpus.", (signal) =>
      addToCorpus(paths, { ...flags, ...noteOptionsFrom(flags), ...progress, signal }),
    );
    const { added, changed, unchanged, removed, tagged, patients, notes } = summary;
    printResult(
      flags,
      summary,
      () =>
        `Notes: ${added} added, ${changed} changed, ${unchanged} unchanged, ${removed} removed, ${tagged} tagged.\n` +
        `The corpus holds ${notes} notes of ${patients} patients.`,
    );
  });
}

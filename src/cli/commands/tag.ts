import { createReadStream, createWriteStream, openSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { RefusedError } from "../../platform/errors.js";
import { openPrivateFile, type PrivateFile } from "../../platform/files/private-file.js";
import type { TagOptions } from "../../tasks/tagging/tag.js";
import { addExamples } from "../add-examples.js";
import { addNoteOptions, NOTES_HELP, noteOptionsFrom } from "../options/note-options.js";
import { addScaleOptions, choiceOption, groupsOption, indexOption, rulesOption } from "../options/shared-options.js";
import { showReading } from "../terminal/show-progress.js";
import { withCancel } from "../terminal/with-cancel.js";

const EARLIER_TAGS = /^(?:$|note_nlp_id,|\{"note":"(?:[^"\\]|\\.)*","mentions":)/;

/** A pipe or device, as `>(gzip)` gives, is written as it is. A file appears whole or not at all. */
async function openOutput(out: string | undefined): Promise<Writable | PrivateFile> {
  if (out === undefined || out === "-" || out === "/dev/stdout") return process.stdout;
  const existing = statSync(out, { throwIfNoEntry: false });
  if (existing?.isFIFO() || existing?.isCharacterDevice()) return createWriteStream("", { fd: openSync(out, "w") });
  if (existing?.isFile() && !EARLIER_TAGS.test(await text(createReadStream(out, { end: 4096 }))))
    throw new RefusedError(`${out} was not written by \`tag\`, so it is not replaced. Name another file for --out.`);
  return openPrivateFile(out);
}

export function addTagCommand(program: Command): void {
  const command = program
    .command("tag")
    .description("print each note's concepts with their context, values and dates, as JSON lines")
    .argument("<notes...>", NOTES_HELP)
    .option("--out <file>", "write to this file, not to stdout")
    .addOption(
      choiceOption("--format <name>", "JSON lines (the default), or OMOP's NOTE_NLP table", ["jsonl", "note-nlp"]),
    )
    .addOption(groupsOption("tag", "all but other"))
    .addOption(indexOption())
    .addOption(rulesOption());
  addExamples(
    command,
    "tag note.txt",
    "tag notes.csv --groups drug,disorder --out tags.jsonl",
    "tag - --format note-nlp",
  );
  addScaleOptions(addNoteOptions(command)).action(async (notes: string[], flags: TagOptions & { out?: string }) => {
    if (flags.out && notes.some((path) => resolve(path) === resolve(flags.out ?? ""))) {
      throw new RefusedError(`${flags.out} is among the notes to read. Name another file for --out.`);
    }
    const { tag } = await import("../../tasks/tagging/tag.js");
    const output = await openOutput(flags.out);
    const isOnScreen = output === process.stdout && process.stdout.isTTY;
    const onRead: TagOptions["onRead"] = isOnScreen ? undefined : (read) => showReading(read, "Tagging");
    const left = "commit" in output ? "no file was written" : "the output is incomplete";
    await withCancel(`Cancelled, and ${left}. Run the command again to start afresh.`, async (signal) => {
      const batches = tag({ ...flags, ...noteOptionsFrom(flags), notes, onRead, signal });
      if (!("commit" in output)) return pipeline(batches, output, { signal, end: output !== process.stdout });
      try {
        for await (const lines of batches) output.write(lines);
        output.commit();
      } finally {
        output.discard();
      }
    });
  });
}

import { chooseIndex } from "../../engine/choose-index.js";
import { aboutReader, describeInput, describeOptOut, describeRun, hashFile } from "../../engine/describe-run.js";
import { indexSetup } from "../../engine/index-setup.js";
import { mapItems, type ScaleOptions } from "../../engine/map-batches.js";
import { type NoteInput, openNotes } from "../../engine/open-notes.js";
import type { Reader, Run, RunOptions, RunResult } from "../../engine/run.js";
import { type Results, withResults } from "../../engine/with-results.js";
import { readerOf, withRun } from "../../engine/with-run.js";
import { type Index, openIndex } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import type { NoteOptions } from "../../input/note-options.js";
import type { ChatModel } from "../../models/chat-model.js";
import { RefusedError } from "../../platform/errors.js";
import { describeReading, type ExtractedNote } from "./describe-reading.js";
import type { RelationModelOptions, RelationModelReader } from "./model/open-relation-model-reader.js";
import { extractBatch } from "./relations-thread.js";
import type { RelationFormat, RelationsSummary } from "./results/relations-summary.js";
import { writeRelations } from "./results/write-relations.js";
import { createRulesReader } from "./rules/create-rules-reader.js";

export interface ExtractRelationsOptions extends RunOptions, NoteOptions, ScaleOptions, RelationModelOptions {
  /** The index's folder. */
  index?: string;
  /** A table of extra context rules. */
  rules?: string;
  /** Written beside the usual files. */
  formats?: readonly RelationFormat[];
  /** Keeps all note text out of report.html. */
  reportWithoutText?: boolean;
}

export interface ExtractRelationsResult extends RunResult {
  /** Absent for a dry run. */
  summary?: RelationsSummary;
}

type Extraction = ExtractRelationsOptions & Results;

type ReadNotes = (notes: AsyncIterable<Note>) => AsyncIterable<ExtractedNote>;

function readByRules(notes: AsyncIterable<Note>, index: Index, options: ExtractRelationsOptions) {
  const module = new URL("./relations-thread.js", import.meta.url);
  const setup = { index: indexSetup(index, options) };
  return mapItems(notes, { module, setup, run: extractBatch(index), sizeOf: ({ text }) => text.length }, options);
}

function readByModel(notes: AsyncIterable<Note>, run: Run, { mapper, ontology }: Index, reader: RelationModelReader) {
  const rulesReader = run.reader === "cascade" ? createRulesReader(ontology) : undefined;
  return run.map(notes, async (note, { model, signal }) => {
    const tagged = mapper.tag(note);
    const reading = await reader.read(tagged, { model: model as ChatModel, signal, rules: rulesReader?.(tagged) });
    return describeReading(reading, tagged, ontology);
  });
}

async function extractWith(
  input: NoteInput,
  options: Extraction,
  {
    run,
    index,
    read,
    prompt,
  }: { run: Run<Reader>; index: Index; read: ReadNotes; prompt?: RelationModelReader["settings"] },
): Promise<ExtractRelationsResult> {
  const { folder, formats = [], rules } = options;
  const { notes, failures } = openNotes(input, options);
  if (options.dryRun) {
    for await (const _ of read(notes));
    return run.result();
  }
  const summary = await writeRelations(read(notes), {
    folder,
    formats,
    failures,
    reportWithoutText: options.reportWithoutText,
    about: aboutReader(run, prompt?.knowledge),
    manifest: () => ({
      ...describeRun("extract relations", run, index),
      ...prompt,
      rules: rules && hashFile(rules),
      optOut: describeOptOut(options),
      input: describeInput(input, options),
    }),
  });
  return { ...run.result(), summary };
}

async function extractByEncoder(input: NoteInput, options: Extraction, index: Index) {
  const { withEncoderRun } = await import("../../engine/with-encoder-run.js");
  const { readingOf, relationEncoding } = await import("./relation-encoding.js");
  return withEncoderRun({ task: "relations", encoding: relationEncoding }, options, (run, readRows) => {
    const read: ReadNotes = (notes) =>
      run.map(notes, async (note) => {
        const tagged = index.mapper.tag(note);
        return describeReading(readingOf(await readRows(tagged)), tagged, index.ontology);
      });
    return extractWith(input, options, { run, index, read });
  });
}

async function extractInRun(input: NoteInput, options: Extraction, index: Index, run: Run) {
  if (run.reader !== "rules") {
    const reader = await (await import("./model/open-relation-model-reader.js")).openRelationModelReader(
      index,
      options,
    );
    const read: ReadNotes = (notes) => readByModel(notes, run, index, reader);
    return extractWith(input, options, { run, index, read, prompt: reader.settings }).finally(() => reader.close());
  }
  if (options.knowledge || options.types || options.calls) {
    throw new RefusedError(
      "--knowledge, --types and --calls shape a model's prompt, and the rules reader has none. Add --model.",
    );
  }
  return extractWith(input, options, { run, index, read: (notes) => readByRules(notes, index, options) });
}

/** Finds each drug's signature, reasons and harms, and writes them to `out` with a report and a manifest. */
export async function extractRelations(
  input: NoteInput,
  options: ExtractRelationsOptions,
): Promise<ExtractRelationsResult> {
  const index = await openIndex(await chooseIndex(options), { rules: options.rules });
  try {
    return await withResults("extract relations", options, (extraction) =>
      readerOf(options) === "encoder"
        ? extractByEncoder(input, extraction, index)
        : withRun(options, (run) => extractInRun(input, extraction, index, run)),
    );
  } finally {
    index.close();
  }
}

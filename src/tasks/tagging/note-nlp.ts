import type { Mention, TaggedNote } from "../../mapper/mention.js";
import { OMOP_STANDARD } from "../../ontology/concept.js";
import { csvRows } from "../../platform/tables/format-csv.js";
import { today } from "../../text/day.js";
import { codePointOffsets } from "../../text/span.js";

const HEADER =
  "note_nlp_id,note_id,section_concept_id,snippet,offset,lexical_variant,note_nlp_concept_id,note_nlp_source_concept_id," +
  "nlp_system,nlp_date,nlp_datetime,term_exists,term_temporal,term_modifiers\n";
const FLAGS = ["negated", "uncertain", "historical", "hypothetical"] as const;
// The columns hold 250 characters, of which one may go to guarding against formulas.
const WIDTH = 249;
const CONTEXT = 60;

function cell(text: string): string {
  return text
    .replace(/[\s\0]+/g, " ")
    .trim()
    .slice(0, WIDTH);
}

function conceptIds({ concept }: Mention): [standard: string, source: string] {
  const [id, other] = concept?.codes.filter((code) => code.startsWith("OMOP:")) ?? [];
  const source = id && !other ? id.slice("OMOP:".length) : "0";
  return [concept?.types.includes(OMOP_STANDARD) ? source : "0", source];
}

function context(mention: Mention): [exists: string, temporal: string, modifiers: string] {
  const { concept, negated, uncertain, hypothetical, historical, subject, status } = mention;
  const isAbsent =
    negated || uncertain || hypothetical || status === "planned" || status === "declined" || status === "allergy";
  const modifiers = [
    ...(concept ? [`concept=${concept.id}`] : []),
    ...FLAGS.filter((flag) => mention[flag]).map((flag) => `${flag}=true`),
    `subject=${subject}`,
    ...(status ? [`status=${status}`] : []),
  ];
  const isPast = historical || status === "stopped" || status === "resolved";
  return [isAbsent || subject !== "patient" ? "N" : "Y", isPast ? "past" : "present", modifiers.join(";")];
}

/** Rows of OMOP's NOTE_NLP table, a line each. They lack their ids, which threads could not agree on. */
export function noteNlpRows(notes: Iterable<TaggedNote>): Uint8Array {
  const date = today();
  let lines = "";
  for (const { note, mentions } of notes) {
    const { toCodePoints } = codePointOffsets(note.text);
    const rows = mentions.map((mention) => {
      const { start, end } = mention;
      const snippet = cell(note.text.slice(Math.max(0, start - CONTEXT), end + CONTEXT));
      const place = [cell(note.id), 0, snippet, toCodePoints(start), cell(note.text.slice(start, end))];
      return [...place, ...conceptIds(mention), "Chartsift", date, "", ...context(mention)];
    });
    lines += csvRows(rows);
  }
  return new TextEncoder().encode(lines);
}

/** Makes a table of those rows, with its header and their ids. */
export async function* noteNlpTable(batches: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  let id = 0;
  let header = HEADER;
  for await (const batch of batches) {
    yield Buffer.from(
      header +
        Buffer.from(batch)
          .toString()
          .replace(/[^\n]+/g, (row) => `${++id},${row}`),
    );
    header = "";
  }
  if (header) yield Buffer.from(header);
}

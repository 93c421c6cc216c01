import { join } from "node:path";
import { z } from "zod";
import { type Note, noteHash } from "../../input/note.js";
import { RefusedError, UnreadableError } from "../../platform/errors.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { jsonLines } from "../../platform/json.js";
import type { Span } from "../../text/span.js";
import { codePointOffsets } from "../../text/span.js";
import type { ReadNote, Row } from "../task.js";

export const rowsFile = (task: string): string => `${task}.jsonl`;

type Line = Record<string, unknown>;

/** The tasks whose files have their own names for a row's value, fields and spans. */
const OWN_KEYS = new Map<string, Record<"write" | "read", (line: Line) => Line>>([
  [
    "medications",
    {
      write: ({ value, fields, spans, ...rest }) => ({ drug: value, ...(fields as Line), mentions: spans, ...rest }),
      read: (line) => ({ ...line, value: line.drug, fields: { status: line.status }, spans: line.mentions }),
    },
  ],
]);

/** One note's lines of a task's file. Offsets count code points. */
export function formatRows(task: string, { note, rows }: ReadNote): string {
  const { toCodePoints } = codePointOffsets(note.text);
  const hash = rows.length > 0 ? noteHash(note) : "";
  const quote = ({ start, end, match }: Span & { match?: string }) => ({
    start: toCodePoints(start),
    end: toCodePoints(end),
    text: note.text.slice(start, end),
    match,
  });
  const lines = rows.map(({ value, fields, target, spans, source }) => {
    const found = { value, fields, target: target && quote(target), spans: spans.map(quote), decidedBy: source };
    const written = OWN_KEYS.get(task)?.write(found) ?? found;
    return { note: note.id, patient: note.patient, date: note.date, ...written, noteHash: hash };
  });
  return jsonLines(lines);
}

const span = z.object({ start: z.number(), end: z.number() });
const LINE = z.object({
  note: z.string(),
  value: z.string().nullable(),
  fields: z.record(z.string(), z.string().nullable()).optional(),
  target: span.optional(),
  spans: z.array(span),
  decidedBy: z.enum(["rules", "model", "encoder"]).default("model"),
  noteHash: z.string().optional(),
});

/** The rows that a run holds for these notes, by note. */
export async function readRows(folder: string, task: string, notes: readonly Note[]): Promise<Map<string, Row[]>> {
  const file = join(folder, rowsFile(task));
  const known = new Map(
    notes.map((note) => [note.id, { hash: noteHash(note), ...codePointOffsets(note.text), rows: [] as Row[] }]),
  );
  let [own, strangers] = [0, 0];
  for await (const { line, value } of readJsonLines(file)) {
    const { data } = LINE.safeParse(OWN_KEYS.get(task)?.read(value) ?? value);
    if (!data) throw new UnreadableError(file, "this is not a row that `extract` wrote", line);
    const note = known.get(data.note);
    if (!note) {
      strangers++;
      continue;
    }
    if (data.noteHash && data.noteHash !== note.hash) {
      throw new UnreadableError(file, "the gold's note has other text; run on the gold's notes", line);
    }
    own++;
    const inText = ({ start, end }: Span) => ({ start: note.toUtf16(start), end: note.toUtf16(end) });
    const { fields, target, spans, decidedBy: source } = data;
    note.rows.push({ value: data.value, fields, target: target && inText(target), spans: spans.map(inText), source });
  }
  if (own === 0 && strangers > 0) throw new RefusedError(`None of the notes in ${folder} is among the gold's.`);
  return new Map(Array.from(known, ([id, { rows }]) => [id, rows]));
}

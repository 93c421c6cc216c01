import type { Note } from "../../input/note.js";
import { readNotes } from "../../input/read-notes.js";
import { RefusedError } from "../../platform/refused-error.js";
import { readTable } from "../../platform/tables/read-table.js";
import { UnreadableError } from "../../platform/unreadable-error.js";
import { codePointOffsets } from "../../text/code-point-offsets.js";
import type { Span } from "../../text/span.js";

export interface PronounCase {
  note: Note;
  target: Span;
  antecedent: Span;
}

const COLUMNS = {
  note: ["note", "note_id", "id"],
  pronounStart: ["pronoun_start"],
  pronounEnd: ["pronoun_end"],
  antecedentStart: ["antecedent_start"],
  antecedentEnd: ["antecedent_end"],
};

/** Joins a table of note ids and offsets to the notes that it labels. */
export async function readPronounCases(path: string, { notes: notesPath }: { notes?: string }): Promise<PronounCase[]> {
  if (!notesPath) throw new RefusedError("Coreference gold holds only ids and offsets. Name its notes with --notes.");
  const required = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
  const rows = [];
  for await (const row of readTable(path, { columns: COLUMNS, required })) rows.push(row);
  const ids = new Set(rows.map(({ values }) => values.note.trim()));
  const notes = new Map<string, Note>();
  for await (const note of readNotes([notesPath])) if (ids.has(note.id)) notes.set(note.id, note);

  return rows.map(({ values, line }) => {
    const note = notes.get(values.note.trim());
    if (!note) throw new UnreadableError(path, `${notesPath} has no note with this id`, line);
    const { toUtf16 } = codePointOffsets(note.text);
    const spanOf = (...cells: string[]): Span => {
      const [start, end] = cells.map((cell) => (/^\d+$/.test(cell.trim()) ? toUtf16(Number(cell)) : Number.NaN));
      if (start < end && end <= note.text.length) return { start, end };
      throw new UnreadableError(path, "these offsets are not a span of the note", line);
    };
    const target = spanOf(values.pronounStart, values.pronounEnd);
    const word = /(?<!\p{L})\p{L}+/uy;
    word.lastIndex = target.start;
    if (!word.test(note.text) || word.lastIndex !== target.end) {
      throw new UnreadableError(
        path,
        "the pronoun's offsets are not those of a word, so the note's text differs",
        line,
      );
    }
    return { note, target, antecedent: spanOf(values.antecedentStart, values.antecedentEnd) };
  });
}

import type { Note } from "../../input/note.js";

/** A row of the table of notes. Older formats lack the optional columns. */
export interface NoteRow {
  key: number;
  id: string;
  date: string | null;
  text: string;
  dayFirst?: number | null;
  superseded?: number | null;
}

export function noteOfRow({ id, date, text, dayFirst, superseded }: NoteRow, patient: string): Note {
  return {
    id,
    patient,
    date: date ?? undefined,
    text,
    dayFirst: typeof dayFirst === "number" ? dayFirst === 1 : undefined,
    ...(superseded === 1 && { superseded: true }),
  };
}

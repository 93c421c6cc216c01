import type { Note } from "../../../input/note.js";
import type { Verdict } from "../verdict.js";

/** UTF-16 offsets into one of the record's `notes`. */
export type CitedQuote = [note: number, start: number, end: number];

export interface CitedNote {
  id: string;
  date?: string;
  hash: string;
  length: number;
  /** The parts that are kept, in order, each with its place in the record's `text`. */
  passages: [start: number, end: number, place: number][];
}

/** What the page needs of one patient: the run's verdicts, and the notes that they cite. */
export interface CitedRecord {
  verdicts: (Pick<Verdict, "verdict" | "decidedBy" | "reason"> & { quotes: CitedQuote[] })[];
  notes: CitedNote[];
  /** All the passages in one string, which can be stored without being escaped. */
  text: string;
}

interface CiteOptions {
  /** The characters to keep on each side of the quotes of a verdict. */
  contextOf(at: number): number;
  hashOf(at: number, quote: number): string;
}

export function citeRecord(verdicts: readonly Verdict[], { contextOf, hashOf }: CiteOptions): CitedRecord {
  const cited = new Map<Note, { number: number; hash: string; wanted: [number, number][] }>();
  const rows = verdicts.map(({ verdict, decidedBy, reason, evidence }, at) => {
    const context = contextOf(at);
    const quotes = evidence.map(({ note, start, end }, quote): CitedQuote => {
      const entry = cited.get(note) ?? { number: cited.size, hash: hashOf(at, quote), wanted: [] };
      cited.set(note, entry);
      entry.wanted.push([Math.max(0, start - context), Math.min(note.text.length, end + context)]);
      return [entry.number, start, end];
    });
    return { verdict, decidedBy, reason, quotes };
  });
  let text = "";
  const notes = Array.from(cited, ([note, { hash, wanted }]) => {
    const passages: CitedNote["passages"] = [];
    for (const [start, end] of wanted.sort((a, b) => a[0] - b[0])) {
      const last = passages.at(-1);
      if (last && start <= last[1]) last[1] = Math.max(last[1], end);
      else passages.push([start, end, 0]);
    }
    for (const passage of passages) {
      passage[2] = text.length;
      text += note.text.slice(passage[0], passage[1]);
    }
    return { id: note.id, date: note.date, hash, length: note.text.length, passages };
  });
  return { verdicts: rows, notes, text };
}

/** For `--report-without-text`. Reasons quote the notes, so they go too, and only the place of each quote stays. */
export function withoutText({ verdicts, notes }: CitedRecord): CitedRecord {
  return {
    verdicts: verdicts.map((verdict) => ({ ...verdict, reason: "" })),
    notes: notes.map((note) => ({ ...note, hash: "", passages: [] })),
    text: "",
  };
}

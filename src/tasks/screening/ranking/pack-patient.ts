import type { Note } from "../../../input/note.js";
import { cached } from "../../../platform/collections.js";
import { jsonLines } from "../../../platform/json.js";
import type { Part, ScreenedPatient, Verdict } from "../verdict.js";
import { partsToShow, verdictRows } from "../verdict-rows.js";
import { type Findings, findingsOf, type ReportedCriterion } from "./standing.js";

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

/** One part of a rule. Its reason and quote are left out where its own parts give them. */
export interface CitedPart extends Pick<Part, "verdict" | "reason"> {
  /** The newest quote, which says what "1.3 K/uL is not at least 3" is about. */
  quote?: string;
  parts?: CitedPart[];
}

/** What the page needs of one patient: the run's verdicts, and the notes that they cite. */
export interface CitedRecord {
  verdicts: (Pick<Verdict, "verdict" | "decidedBy" | "reason"> & { quotes: CitedQuote[]; parts?: CitedPart[] })[];
  notes: CitedNote[];
  /** All the passages in one string, which can be stored without being escaped. */
  text: string;
}

const LONGEST_PART_QUOTE = 80;

/** A `not` around one simple rule is shown as one line, since both have the same reason. */
function citeParts(parts: readonly Part[] | undefined): CitedPart[] | undefined {
  if (!parts || (parts.length === 1 && !parts[0].parts)) return undefined;
  return parts.map(({ verdict, reason, evidence, parts }) => {
    const [inner, last] = [citeParts(parts), evidence.at(-1)];
    if (inner) return { verdict, reason: "", parts: inner };
    return { verdict, reason, quote: last?.note.text.slice(last.start, last.end).slice(0, LONGEST_PART_QUOTE) };
  });
}

interface CiteOptions {
  /** The characters to keep on each side of the quotes of a verdict. */
  contextOf(at: number): number;
  hashOf(at: number, quote: number): string;
}

export function citeRecord(verdicts: readonly Verdict[], { contextOf, hashOf }: CiteOptions): CitedRecord {
  const cited = new Map<Note, { number: number; hash: string; wanted: [number, number][] }>();
  const rows = verdicts.map(({ verdict, decidedBy, reason, evidence, parts, open }, at) => {
    const context = contextOf(at);
    const quotes = evidence.map(({ note, start, end }, quote): CitedQuote => {
      const entry = cached(cited, note, () => ({ number: cited.size, hash: hashOf(at, quote), wanted: [] }));
      entry.wanted.push([Math.max(0, start - context), Math.min(note.text.length, end + context)]);
      return [entry.number, start, end];
    });
    return { verdict, decidedBy, reason, quotes, parts: citeParts(partsToShow(parts, open)) };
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

/** For `reportWithoutText`. Reasons quote the notes, so they and the parts go too. The place of each quote stays. */
export function withoutText({ verdicts, notes }: CitedRecord): CitedRecord {
  return {
    verdicts: verdicts.map((verdict) => ({ ...verdict, reason: "", parts: undefined })),
    notes: notes.map((note) => ({ ...note, hash: "", passages: [] })),
    text: "",
  };
}

/** A screened patient as the run's files will hold them. It is plain data, so a thread can make it. */
export interface PackedPatient extends Omit<Findings, "incomplete">, Pick<ScreenedPatient, "unread"> {
  /** The patient's part of verdicts.jsonl. */
  lines: string;
  /** A `CitedRecord`: its verdicts and notes as JSON, and its text. */
  record: string;
  text: string;
}

/** Characters kept on each side of a quote. The widest takes in all of any usual note. */
const CONTEXT = { whole: 20_000, rulingOut: 160, other: 30 };

/** With `brief`, a patient who is ruled out keeps only passages of the cited notes. */
export function packPatient(
  screened: ScreenedPatient,
  { criteria, brief }: { criteria: readonly ReportedCriterion[]; brief: boolean },
): PackedPatient {
  const findings = findingsOf(screened, criteria);
  const { effects } = findings;
  const rows = verdictRows(screened.verdicts);
  const isWhole = !brief || !effects.includes("rules out");
  const { text, ...record } = citeRecord(screened.verdicts, {
    contextOf: (at) => (isWhole ? CONTEXT.whole : effects[at] === "rules out" ? CONTEXT.rulingOut : CONTEXT.other),
    hashOf: (at, quote) => rows[at].evidence[quote].noteHash,
  });

  return { ...findings, unread: screened.unread, lines: jsonLines(rows), record: JSON.stringify(record), text };
}

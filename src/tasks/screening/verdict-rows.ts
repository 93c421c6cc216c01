import { type Note, noteHash } from "../../input/note.js";
import { cached } from "../../platform/collections.js";
import { codePointOffsets } from "../../text/span.js";
import type { Evidence, Part, Verdict } from "./verdict.js";

export const VERDICTS_FILE = "verdicts.jsonl";

/** Evidence with its text, and its note by id. */
interface Quote {
  note: string;
  date: string | null;
  start: number;
  end: number;
  text: string;
  noteHash: string;
}

/** A line of verdicts.jsonl. */
export type VerdictRow = Omit<Verdict<Quote>, "open">;

const isSilent = ({ verdict, decidedBy, evidence, parts = [] }: Part): boolean =>
  verdict !== "failed" && decidedBy !== "model" && evidence.length === 0 && parts.every(isSilent);

/** Most rules find nothing in any part, which the reason says already. */
export const partsToShow = (parts: Part[] | undefined, open?: boolean) =>
  !open && parts?.every(isSilent) ? undefined : parts;

/** One patient's verdicts as plain data. Offsets count code points in files, and UTF-16 units on objects. */
export function verdictRows(
  verdicts: readonly Verdict[],
  offsets: "code points" | "UTF-16" = "code points",
): VerdictRow[] {
  const known = new Map<Note, { hash: string; toCodePoints: (offset: number) => number }>();
  const quote = ({ note, start, end }: Evidence): Quote => {
    const facts = cached(known, note, () => ({ hash: noteHash(note), ...codePointOffsets(note.text) }));
    return {
      note: note.id,
      date: note.date ?? null,
      start: offsets === "UTF-16" ? start : facts.toCodePoints(start),
      end: offsets === "UTF-16" ? end : facts.toCodePoints(end),
      text: note.text.slice(start, end),
      noteHash: facts.hash,
    };
  };
  const partRow = ({ verdict, decidedBy, reason, evidence }: Part, parts?: Part[]): Part<Quote> => ({
    verdict,
    decidedBy,
    reason,
    evidence: evidence.map(quote),
    parts: parts?.map((part) => partRow(part, part.parts)),
  });
  return verdicts.map((whole) => {
    const { patient, criterion, reply, parts, open } = whole;
    return { patient, criterion, ...partRow(whole, partsToShow(parts, open)), reply };
  });
}

/** Marks lines of verdicts.jsonl as those of a patient some of whose notes could not be read. */
export function markIncomplete(lines: string): string {
  return lines.replaceAll("}\n", ',"incomplete":true}\n');
}

import type { Note } from "../../input/note.js";
import { noteHash } from "../../input/note.js";
import { codePointOffsets } from "../../text/code-point-offsets.js";
import type { Evidence, Part, Verdict } from "./verdict.js";

export const VERDICTS_FILE = "verdicts.jsonl";

/** Evidence as files hold it: offsets count code points. */
interface Quote {
  note: string;
  date: string | null;
  start: number;
  end: number;
  text: string;
  noteHash: string;
}

/** A line of verdicts.jsonl. */
type VerdictRow = Omit<Verdict<Quote>, "open">;

/** One patient's verdicts as they are written. */
export function verdictRows(verdicts: readonly Verdict[]): VerdictRow[] {
  const known = new Map<Note, { hash: string; toCodePoints: (offset: number) => number }>();
  const quote = ({ note, start, end }: Evidence): Quote => {
    const facts = known.get(note) ?? { hash: noteHash(note), ...codePointOffsets(note.text) };
    known.set(note, facts);
    return {
      note: note.id,
      date: note.date ?? null,
      start: facts.toCodePoints(start),
      end: facts.toCodePoints(end),
      text: note.text.slice(start, end),
      noteHash: facts.hash,
    };
  };
  const partRow = ({ verdict, decidedBy, reason, evidence, parts }: Part): Part<Quote> => ({
    verdict,
    decidedBy,
    reason,
    evidence: evidence.map(quote),
    parts: parts?.map(partRow),
  });
  return verdicts.map(({ patient, criterion, verdict, decidedBy, reason, evidence, reply, parts }) => ({
    patient,
    criterion,
    verdict,
    decidedBy,
    reason,
    evidence: evidence.map(quote),
    reply,
    parts: parts?.map(partRow),
  }));
}

/** Marks lines of verdicts.jsonl as those of a patient some of whose notes could not be read. */
export function markIncomplete(lines: string): string {
  return lines.replaceAll("}\n", ',"incomplete":true}\n');
}

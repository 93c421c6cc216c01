import { jsonLines } from "../../../platform/json.js";
import type { ScreenedPatient } from "../verdict.js";
import { verdictRows } from "../verdict-rows.js";
import { citeRecord } from "./cite-record.js";
import { type Findings, findingsOf, type ReportedCriterion } from "./standing.js";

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

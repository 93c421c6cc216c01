import { sha256 } from "../../../platform/sha256.js";
import type { CitedQuote, CitedRecord } from "../ranking/cite-record.js";
import type { ReportedCriterion } from "../ranking/standing.js";

/** Sums up what a reviewer judges: the question, the verdict and the quotes. Notes may be renamed or reordered. */
export function evidenceHash(
  { question, inverted }: ReportedCriterion,
  { verdict, quotes }: { verdict: string; quotes: readonly CitedQuote[] },
  { notes }: CitedRecord,
): string {
  const cited = quotes.map(([note, start, end]) => [notes[note].hash, notes[note].date, start, end].join());
  const judged = JSON.stringify([question, inverted ?? false, verdict, cited.sort()]);
  return sha256(judged).slice(0, 16);
}

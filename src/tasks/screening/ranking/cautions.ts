import type { InputFailure } from "../../../input/note.js";
import { counted } from "../../../platform/format.js";
import type { ScreeningSummary } from "./screening-summary.js";

/** Whether input was set aside without naming its patient. */
export function hasUntracedLoss(failures: readonly InputFailure[]): boolean {
  return failures.some(({ patient }) => patient === undefined);
}

/** What a reader must know before trusting the ranking. */
export function cautions({ protocol, counts, deceased, failures }: ScreeningSummary): string[] {
  const unreviewed = protocol.criteria.filter(({ reviewed, atVisit }) => reviewed === false && !atVisit).length;
  const partlyRead = failures.filter(({ partlyRead }) => partlyRead).length;
  return [
    unreviewed > 0 &&
      `Criteria not yet reviewed: ${unreviewed}. They flag patients and lower ranks, but make nobody ineligible until the protocol says "reviewed: true".`,
    deceased.length > 0 &&
      `Not screened, as recorded dead: ${counted(deceased.length, "patient")}, listed at the end of cohort.csv.`,
    counts.incomplete > 0 &&
      `Notes could not be read for ${counted(counts.incomplete, "patient")}, ranked as possible whatever the verdicts.`,
    partlyRead > 0 &&
      `Codes or passages could not be read for ${counted(partlyRead, "patient")}. The criteria that they may bear on are left to check.`,
    hasUntracedLoss(failures) &&
      "Input was set aside without saying whose it was, so any record may be incomplete. Mend it and run again.",
    counts.failedVerdicts > 0 &&
      `${counted(counts.failedVerdicts, "verdict")} failed. A failed verdict rules nobody out.`,
    counts.staleDecisions > 0 &&
      `The evidence has changed under ${counted(counts.staleDecisions, "decision")}, which someone should make again.`,
    counts.orphanedDecisions > 0 &&
      `Not applied, as the criterion is no longer found in the protocol: ${counted(counts.orphanedDecisions, "decision")}, kept in decisions.jsonl.`,
    counts.unreadableDecisions > 0 &&
      `Not applied, as damaged or from a later Chartsift: ${counted(counts.unreadableDecisions, "line")} of decisions.jsonl.`,
  ].filter((caution) => caution !== false);
}

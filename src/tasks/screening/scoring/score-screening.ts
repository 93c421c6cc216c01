import {
  type Confusion,
  emptyConfusion,
  meanScore,
  type ScreeningScore,
  scoreCriterion,
} from "../../../evaluation/score-criterion.js";
import { RefusedError } from "../../../platform/errors.js";
import { plainName } from "../../../platform/tables/match-columns.js";
import type { GoldLabels } from "./gold-labels.js";
import type { ScoredRow } from "./read-verdicts.js";

export interface Miss extends Pick<ScoredRow, "patient" | "criterion" | "reason" | "evidence"> {
  gold: "met" | "not met";
  verdict: ScoredRow["verdict"] | "missing";
}

export interface ScreeningScores {
  patients: number;
  /** Cells of the gold that were scored. */
  scored: number;
  unclear: number;
  /** Scored cells whose verdict was failed, not asked or missing. Each counts as wrong. */
  unanswered: number;
  criteria: (ScreeningScore & Confusion & { criterion: string })[];
  /** `micro.overallF1` is the measure by which n2c2 ranks systems. */
  micro: ScreeningScore & Confusion;
  macro: ScreeningScore;
  misses: Miss[];
}

const NO_VERDICT = {
  verdict: "missing",
  reason: "the run has no verdict",
  evidence: [] as ScoredRow["evidence"],
} as const;

/** Scores a run on the gold's labels for `patients`, as the n2c2 2018 track 1 scorer does. */
export async function scoreScreening(
  gold: GoldLabels,
  rows: AsyncIterable<ScoredRow> | Iterable<ScoredRow>,
  patients: ReadonlySet<string>,
): Promise<ScreeningScores> {
  const found = new Map<string, ScoredRow>();
  for await (const row of rows) {
    const key = plainName(row.criterion);
    if (!patients.has(row.patient) || !gold.criteria.has(key)) continue;
    if (found.has(`${key} ${row.patient}`))
      throw new RefusedError(`the run has two verdicts on ${row.criterion} for patient ${row.patient}`);
    found.set(`${key} ${row.patient}`, row);
  }
  if (found.size === 0) {
    throw new RefusedError(
      "the run has no verdict for any patient and criterion in the gold; check that the ids are the same",
    );
  }
  const pooled = emptyConfusion();
  const tally = { scored: 0, unclear: 0, unanswered: 0 };
  const criteria: ScreeningScores["criteria"] = [];
  const misses: Miss[] = [];
  for (const [key, criterion] of gold.criteria) {
    const counts = emptyConfusion();
    for (const [patient, labels] of gold.patients) {
      const label = patients.has(patient) ? labels.get(key) : undefined;
      if (label === "unclear") tally.unclear++;
      if (label === undefined || label === "unclear") continue;
      const { verdict, reason, evidence } = found.get(`${key} ${patient}`) ?? NO_VERDICT;
      const answer = verdict === "unknown" ? "not met" : verdict;
      const outcome = outcomeOf(label, answer === label);
      counts[outcome]++;
      pooled[outcome]++;
      tally.scored++;
      if (answer !== "met" && answer !== "not met") tally.unanswered++;
      if (answer !== label) misses.push({ patient, criterion, gold: label, verdict, reason, evidence });
    }
    if (Object.values(counts).some(Boolean)) criteria.push({ criterion, ...scoreCriterion(counts), ...counts });
  }
  const micro = { ...scoreCriterion(pooled), ...pooled };
  return { patients: patients.size, ...tally, criteria, micro, macro: meanScore(criteria), misses };
}

function outcomeOf(label: "met" | "not met", isRight: boolean): keyof Confusion {
  if (label === "met") return isRight ? "truePositives" : "falseNegatives";
  return isRight ? "trueNegatives" : "falsePositives";
}

import type { ScreenedPatient, Verdict } from "../verdict.js";
import type { AppliedDecision } from "./decision.js";

export interface ReportedCriterion {
  id: string;
  kind: "inclusion" | "exclusion";
  question: string;
  /** The criterion is met when the answer to its question is no. */
  inverted?: boolean;
  /** False for a drafted criterion, which lowers a rank but makes nobody ineligible. */
  reviewed?: boolean;
  /** Decided at the visit, and so not ranked. */
  atVisit?: boolean;
}

export const STATUSES = ["eligible", "possible", "ineligible"] as const;

export type Status = (typeof STATUSES)[number];

/** What a verdict does to a patient's chances. */
export type Effect = "passes" | "open" | "flags" | "rules out" | "none";

/** A patient's verdicts without their reasons. It holds no note text, so that every patient's can be kept. */
export interface Findings {
  patient: string;
  /** Some of the patient's notes could not be read. */
  incomplete: boolean;
  /** In the protocol's order. */
  verdicts: Verdict["verdict"][];
  effects: Effect[];
  /** The date of the newest note. */
  lastContact?: string;
}

/** One patient's place in the cohort. Its verdicts are a person's where there is a decision. */
export interface Standing extends Findings {
  status: Status;
  /** The ids of the criteria that count against the patient. */
  against: string[];
  /** The ids of the criteria that someone must settle, among them the unreviewed ones that count against. */
  toCheck: string[];
  /** Inclusions that are not known to be met. */
  openInclusions: number;
  decisions: readonly AppliedDecision[];
}

const NO_DECISIONS: readonly AppliedDecision[] = [];

export function effectOf(
  { verdict, evidence, open }: Pick<Verdict, "verdict" | "evidence" | "open">,
  { kind, reviewed, atVisit }: ReportedCriterion,
): Effect {
  if (atVisit) return "none";
  if (verdict === "met" || verdict === "not met") {
    if ((verdict === "met") === (kind === "inclusion")) return open ? "open" : "passes";
    return reviewed === false ? "flags" : "rules out";
  }
  // Most records never mention most exclusions, so silence on one leaves nothing to check.
  return verdict === "unknown" && kind === "exclusion" && evidence.length === 0 && !open ? "none" : "open";
}

export function findingsOf(
  { patient, verdicts, lastContact }: ScreenedPatient,
  criteria: readonly ReportedCriterion[],
): Omit<Findings, "incomplete"> {
  const effects = verdicts.map((verdict, at) => effectOf(verdict, criteria[at]));
  return { patient, verdicts: verdicts.map(({ verdict }) => verdict), effects, lastContact };
}

export function standingOf(
  { patient, verdicts, effects, incomplete, lastContact }: Findings,
  criteria: readonly ReportedCriterion[],
  decisions: readonly AppliedDecision[] = NO_DECISIONS,
): Standing {
  const against: string[] = [];
  const toCheck: string[] = [];
  let [openInclusions, isRuledOut] = [0, false];
  for (let at = 0; at < criteria.length; at++) {
    const { id, kind } = criteria[at];
    const effect = effects[at];
    if (effect === "rules out" || effect === "flags") against.push(id);
    if (effect === "open" || effect === "flags") toCheck.push(id);
    if (kind === "inclusion" && effect !== "passes" && effect !== "none") openInclusions++;
    // A note that could not be read may overturn any verdict, so only a reviewer can rule such a patient out.
    if (effect === "rules out")
      isRuledOut ||= !incomplete || decisions.some(({ criterion, isStale }) => criterion === id && !isStale);
  }
  const status = isRuledOut ? "ineligible" : incomplete || toCheck.length > 0 ? "possible" : "eligible";
  return { patient, status, incomplete, verdicts, effects, against, toCheck, openInclusions, lastContact, decisions };
}

/** Eligible, then possible (unflagged first, then fewest open inclusions), then ineligible (nearest misses first). */
export function byRank(a: Standing, b: Standing): number {
  return (
    STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status) ||
    a.against.length - b.against.length ||
    a.openInclusions - b.openInclusions ||
    a.toCheck.length - b.toCheck.length
  );
}

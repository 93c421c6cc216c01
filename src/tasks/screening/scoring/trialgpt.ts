import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import {
  type Counts,
  formatScores,
  type PrecisionRecall,
  precisionRecall,
  ratio,
} from "../../../evaluation/precision-recall.js";
import { UnreadableError } from "../../../platform/errors.js";
import { readText } from "../../../platform/files/read-text.js";
import { printable } from "../../../platform/format.js";
import { parseJson } from "../../../platform/json.js";
import { LIMITS } from "../../../platform/limits.js";
import type { Verdict } from "../verdict.js";

const ELIGIBILITIES = [
  "included",
  "not included",
  "excluded",
  "not excluded",
  "not enough information",
  "not applicable",
] as const;

export type Eligibility = (typeof ELIGIBILITIES)[number];

const ROW = z
  .object({
    patient_id: z.string(),
    trial_id: z.string(),
    note: z.string(),
    criterion_type: z.enum(["inclusion", "exclusion"]),
    criterion_text: z.string().nullable(),
    expert_eligibility: z.enum(ELIGIBILITIES),
  })
  .transform((row) => ({
    patient: row.patient_id,
    trial: row.trial_id,
    // The set numbers its sentences, and no note does.
    note: row.note.replace(/^\d+\. /gm, ""),
    kind: row.criterion_type,
    text: row.criterion_text?.trim() ?? "",
    gold: row.expert_eligibility,
  }));

/** A patient and a criterion, with the physicians' label. */
export type Pair = z.output<typeof ROW>;

/** The file of TrialGPT criterion annotations that `gold` names, if it names one. */
export function findTrialGpt(gold: string): string | undefined {
  return /\.json(?:\.gz)?$/i.test(gold) ? gold : [join(gold, "annotations.json")].find(existsSync);
}

export function readTrialGpt(file: string): Pair[] {
  const pairs = z
    .array(ROW)
    .min(1)
    .safeParse(parseJson(readText(file, LIMITS.json), file)).data;
  if (!pairs) throw new UnreadableError(file, "this is not a JSON array of TrialGPT criterion annotations");
  return pairs;
}

export interface JudgedPair extends Pair {
  verdict: Pick<Verdict, "verdict" | "decidedBy" | "reason" | "evidence">;
}

interface Decided {
  pairs: number;
  /** With the physicians' own label. */
  right: number;
  /** Passed where the physicians said "not applicable", a label that Chartsift does not have. */
  notApplicable: number;
}

export interface PairScores {
  pairs: number;
  /** Counted once for each trial, and as if every criterion had been reviewed. */
  patients: { total: number; ruledOut: number; wronglyRuledOut: number };
  /** Pairs that rule a patient out where the physicians' label does not. */
  wronglyAgainst: number;
  accuracy: number;
  classes: ({ label: Eligibility } & Counts & PrecisionRecall)[];
  /** Met or not met, on a quote. */
  fromEvidence: Record<"rules" | "model", Decided>;
  /** The wrong answers that rest on a quote. */
  misses: (Omit<Pair, "note"> & { answer: string; reason: string })[];
}

/** As the ranking reads a verdict: an exclusion for which nothing was found excludes nobody. */
function answerOf({ kind, verdict: { verdict, evidence } }: JudgedPair): Eligibility | "failed" {
  if (verdict === "failed") return verdict;
  if (verdict === "met") return kind === "inclusion" ? "included" : "excluded";
  if (verdict === "not met") return kind === "inclusion" ? "not included" : "not excluded";
  return kind === "exclusion" && evidence.length === 0 ? "not excluded" : "not enough information";
}

const isAgainst = (label: string) => label === "excluded" || label === "not included";

export function scorePairs(judged: readonly JudgedPair[]): PairScores {
  const pairs = judged.map((pair) => ({ ...pair, answer: answerOf(pair) }));
  type Test = (pair: (typeof pairs)[number]) => boolean;
  const count = (test: Test) => pairs.filter(test).length;
  const patientsWith = (test: Test) => new Set(pairs.filter(test).map(({ patient, trial }) => `${patient} ${trial}`));
  const isQuoted: Test = ({ verdict }) => verdict.verdict.endsWith("met") && verdict.evidence.length > 0;
  const decidedBy = (reader: string): Decided => {
    const decided = pairs.filter((pair) => isQuoted(pair) && pair.verdict.decidedBy === reader);
    return {
      pairs: decided.length,
      right: decided.filter(({ gold, answer }) => gold === answer).length,
      notApplicable: decided.filter(({ gold, answer }) => gold === "not applicable" && !isAgainst(answer)).length,
    };
  };
  const ruledOut = patientsWith(({ answer }) => isAgainst(answer));
  const trulyOut = patientsWith(({ gold }) => isAgainst(gold));
  return {
    pairs: pairs.length,
    patients: {
      total: patientsWith(() => true).size,
      ruledOut: ruledOut.size,
      wronglyRuledOut: [...ruledOut].filter((patient) => !trulyOut.has(patient)).length,
    },
    wronglyAgainst: count(({ gold, answer }) => isAgainst(answer) && !isAgainst(gold)),
    accuracy: ratio(
      count(({ gold, answer }) => gold === answer),
      pairs.length,
    ),
    classes: ELIGIBILITIES.map((label) => {
      const counts = {
        truePositives: count(({ gold, answer }) => answer === label && gold === label),
        falsePositives: count(({ gold, answer }) => answer === label && gold !== label),
        falseNegatives: count(({ gold, answer }) => answer !== label && gold === label),
      };
      return { label, ...counts, ...precisionRecall(counts) };
    }),
    fromEvidence: { rules: decidedBy("rules"), model: decidedBy("model") },
    misses: pairs
      .filter((pair) => isQuoted(pair) && pair.gold !== pair.answer)
      .map(({ note, verdict, ...pair }) => ({ ...pair, reason: verdict.reason })),
  };
}

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

/** The worst error comes first. */
export function formatPairScores(scores: PairScores): string {
  const { patients, misses } = scores;
  const decided = Object.entries(scores.fromEvidence)
    .filter(([reader, { pairs }]) => reader === "rules" || pairs > 0)
    .map(
      ([reader, { pairs, right, notApplicable }]) =>
        `Decided from evidence by the ${reader}: ${pairs} (${percent(pairs / scores.pairs)}). Right: ${right} ` +
        `(${percent(ratio(right, pairs))}); ${notApplicable} more passed where the label is "not applicable".`,
    );
  return [
    `Patients wrongly ruled out: ${patients.wronglyRuledOut} of ${patients.total} patient-trial pairs (${patients.ruledOut} ruled out in all).`,
    `Criteria wrongly held against a patient: ${scores.wronglyAgainst} of ${scores.pairs}.`,
    `Accuracy: ${percent(scores.accuracy)}.`,
    ...decided,
    "",
    formatScores("label", scores.classes),
    ...(misses.length > 0 ? ["", "Wrong on evidence:"] : []),
    ...misses.map(({ patient, text, gold, answer, reason }) =>
      printable(`${patient}: "${text.slice(0, 100)}" is ${gold}, but got ${answer}: ${reason}`),
    ),
  ].join("\n");
}

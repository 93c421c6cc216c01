import { type Counts, type PrecisionRecall, precisionRecall, ratio } from "../../../evaluation/precision-recall.js";
import type { Verdict } from "../verdict.js";
import { ELIGIBILITIES, type Eligibility, type Pair } from "./read-trialgpt.js";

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

import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Answered, Benchmark, GoldCase } from "../../evaluation/benchmark.js";
import { byFrequency, countLabels, developmentCases, labelScores } from "../../evaluation/count-labels.js";
import { ratio } from "../../evaluation/precision-recall.js";
import { UnreadableError } from "../../platform/errors.js";
import { packagePath } from "../../platform/paths.js";
import { INFERENCE_LABELS, type InferenceLabel, pairNote, splitPair } from "./pair.js";
import { readPairs } from "./read-pairs.js";

interface PairCase extends GoldCase {
  label: InferenceLabel;
  /** What the pair tests, or empty. */
  kind: string;
}

async function readLabelledPairs(gold: string): Promise<PairCase[]> {
  // An experiment file's gold comes with that file's folder before it.
  const path = basename(gold) === "probe" && !existsSync(gold) ? packagePath("ontology", "inference-probe.tsv") : gold;
  const cases: PairCase[] = [];
  const firstIds = new Map<string, string>();
  for await (const row of readPairs(path)) {
    const { id, fault } = row;
    const label = INFERENCE_LABELS.find((each) => each === row.label.trim().toLowerCase());
    if (fault || !label) {
      throw new UnreadableError(path, fault ?? `the label must be one of: ${INFERENCE_LABELS.join(", ")}`, row.line);
    }
    // Pairs that share a premise stay on one side of a split.
    if (!firstIds.has(row.premise)) firstIds.set(row.premise, id);
    const patient = row.patient || (firstIds.get(row.premise) ?? id);
    cases.push({ note: { ...pairNote(id, row.premise, row.hypothesis), patient }, label, kind: row.kind.trim() });
  }
  return cases;
}

const tally = ({ gold, rows }: Answered<PairCase>) => countLabels([gold.label], rows[0]?.value ? [rows[0].value] : []);

export const benchmark: Benchmark<PairCase> = {
  description:
    "Each pair counts once, and unknown is wrong. The majority baseline gives the development split's commonest label.",
  read: readLabelledPairs,
  rowsOf: ({ note, label }) => [{ value: label, spans: [], target: splitPair(note)?.hypothesis, source: "rules" }],
  tally,
  scores(answered, { all }) {
    const commonest = byFrequency(developmentCases(all).map(({ label }) => label)).slice(0, 1);
    const own = labelScores(answered.map(tally));
    const majority = labelScores(answered.map(({ gold }) => countLabels([gold.label], commonest)));
    const kinds = [...new Set(answered.map(({ gold }) => gold.kind))].filter(Boolean).sort();
    const accuracyOf = (kind: string) =>
      labelScores(answered.filter(({ gold }) => gold.kind === kind).map(tally)).micro.recall;
    return {
      accuracy: own.micro.recall,
      "macro F1": own.macroF1,
      "accuracy, majority": majority.micro.recall,
      "macro F1, majority": majority.macroF1,
      "share answered": ratio(answered.filter(({ rows }) => rows[0]?.value).length, answered.length),
      "accuracy where answered": own.micro.precision,
      ...Object.fromEntries(kinds.map((kind) => [`accuracy, ${kind}`, accuracyOf(kind)])),
    };
  },
};

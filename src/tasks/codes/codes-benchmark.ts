import { statSync } from "node:fs";
import type { Answered, Benchmark, GoldCase } from "../../evaluation/benchmark.js";
import { byFrequency, countLabels, developmentCases, labelScores } from "../../evaluation/count-labels.js";
import { isArchive } from "../../evaluation/open-folder.js";
import { readCodeTable } from "./read-code-table.js";
import { readCodiesp } from "./read-codiesp.js";

export interface CodedCase extends GoldCase {
  codes: string[];
  /** The codes that are scored, by `codeKey`, the most frequent first. */
  scored?: ReadonlyMap<string, string>;
}

const DEFAULT_TOP = 50;

/** "N39.0" and "n390" are one code. */
const codeKey = (code: string): string => code.toLowerCase().replaceAll(".", "");

const scoredAmong = (codes: readonly (string | null)[], scored: CodedCase["scored"]): string[] => [
  ...new Set(codes.flatMap((code) => scored?.get(codeKey(code ?? "")) ?? [])),
];

function tally({ gold, rows }: Answered<CodedCase>) {
  const given = rows.map(({ value }) => value);
  return countLabels(gold.codes, scoredAmong(given, gold.scored));
}

/** The most frequent codes, as many as give the best micro F1 when every note is given them all. */
function majorityCodes(cases: CodedCase[]): string[] {
  const uses = cases.flatMap(({ codes }) => codes);
  const ranked = byFrequency(uses);
  let right = 0;
  const scores = ranked.map((code, at) => {
    right += uses.filter((each) => each === code).length;
    return right / (uses.length + (at + 1) * cases.length);
  });
  return ranked.slice(0, scores.indexOf(scores.reduce((a, b) => Math.max(a, b), 0)) + 1);
}

export const benchmark: Benchmark<CodedCase> = {
  description:
    "Only the development split's most frequent codes are scored. The majority baseline gives every note the commonest of them.",
  read: (path, context) =>
    isArchive(path) || statSync(path).isDirectory() ? readCodiesp(path) : readCodeTable(path, context),
  settle(all, { top = DEFAULT_TOP }) {
    const spellings = new Map(all.flatMap(({ codes }) => codes.map((code) => [codeKey(code), code] as const)));
    const frequent = byFrequency(developmentCases(all).flatMap(({ codes }) => scoredAmong(codes, spellings)));
    const scored = new Map(frequent.slice(0, top).map((code) => [codeKey(code), code]));
    return all.map(({ note, codes }) => ({ note, codes: scoredAmong(codes, scored), scored }));
  },
  rowsOf: ({ codes }) => codes.map((value) => ({ value, spans: [], source: "rules" })),
  tally,
  scores(answered, { all }) {
    const always = majorityCodes(developmentCases(all));
    const own = labelScores(answered.map(tally));
    const majority = labelScores(answered.map(({ gold }) => countLabels(gold.codes, always)));
    return {
      codes: all[0].scored?.size ?? 0,
      "micro F1": own.micro.f1,
      "macro F1": own.macroF1,
      "codes given, majority": always.length,
      "micro F1, majority": majority.micro.f1,
      "macro F1, majority": majority.macroF1,
    };
  },
};

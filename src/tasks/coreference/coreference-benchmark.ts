import type { Answered, Benchmark } from "../../evaluation/benchmark.js";
import { type Counts, countShared, precisionRecall } from "../../evaluation/precision-recall.js";
import { wordsIn } from "../../models/asking/find-quote.js";
import { mean } from "../../platform/sum.js";
import type { Span } from "../../text/span.js";
import { type PronounCase, readPronounCases } from "./read-pronoun-cases.js";

/** Words are compared wherever they stand, since another mention of the same thing is as good an antecedent. */
function countUnigrams({ gold: { note, antecedent }, rows }: Answered<PronounCase>): Counts {
  const unigrams = (span: Span) => wordsIn(note.text, span).map(({ folded }) => folded);
  const wanted = new Set(unigrams(antecedent));
  const given = new Set(rows.flatMap(({ spans }) => spans.flatMap(unigrams)));
  return countShared(wanted, given);
}

const meanOf = (answered: Answered<PronounCase>[], score: "precision" | "recall"): number =>
  mean(answered.map((each) => precisionRecall(countUnigrams(each))[score]));

export const benchmark: Benchmark<PronounCase> = {
  read: readPronounCases,
  description:
    "Counts the words that an answer shares with the antecedent. Unigram scores are means over pronouns, with 0 for no answer.",
  rowsOf: ({ note, target, antecedent }) => [
    { value: note.text.slice(antecedent.start, antecedent.end), spans: [antecedent], target, source: "rules" },
  ],
  tally: (answered) => new Map([["words", countUnigrams(answered)]]),
  scores(answered) {
    const firstOnly = answered.map(({ gold, rows }) => ({
      gold,
      rows: rows.filter(({ fields }) => fields?.prompt !== "fallback"),
    }));
    return {
      "unigram precision": meanOf(answered, "precision"),
      "unigram recall": meanOf(answered, "recall"),
      "unigram precision without the fallback": meanOf(firstOnly, "precision"),
      "unigram recall without the fallback": meanOf(firstOnly, "recall"),
    };
  },
};

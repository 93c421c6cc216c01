import type { Answered, Benchmark } from "../../evaluation/benchmark.js";
import { type Counts, ratio } from "../../evaluation/precision-recall.js";
import type { Span } from "../../text/span.js";
import { armWords } from "./arm-words.js";
import { countTokens } from "./count-tokens.js";
import { type LabelledAbstract, readAbstracts } from "./read-abstracts.js";

/** 0 unless most of the shorter name's words are in the longer. Bare control groups have no words, and are alike. */
function likeness(a: Set<string>, b: Set<string>): number {
  if (a.size + b.size === 0) return 1;
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared * 2 > Math.min(a.size, b.size) ? shared / Math.max(a.size, b.size) : 0;
}

/** In EBM-NLP, an arm is a run of intervention tokens. */
function armSpans({ labels }: LabelledAbstract): Span[] {
  const spans: Span[] = [];
  for (const [at, { type, start, end }] of labels.entries()) {
    if (type === "INT" && labels[at - 1]?.type === "INT") spans[spans.length - 1].end = end;
    else if (["INT", "intervention", "control"].includes(type)) spans.push({ start, end });
  }
  return spans;
}

/** Pairs the arms one to one, the most alike first. */
function countArms({ gold, rows }: Answered<LabelledAbstract>): Counts {
  const wanted = armSpans(gold).map(({ start, end }) => armWords(gold.note.text.slice(start, end)));
  const listed = rows.map(({ value }) => armWords(value ?? ""));
  const pairs = wanted.flatMap((arm) => listed.map((answer) => ({ arm, answer, score: likeness(arm, answer) })));
  const paired = new Set<Set<string>>();
  for (const { arm, answer, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score > 0 && !paired.has(arm) && !paired.has(answer)) paired.add(arm).add(answer);
  }
  const right = paired.size / 2;
  return { truePositives: right, falsePositives: listed.length - right, falseNegatives: wanted.length - right };
}

export const benchmark: Benchmark<LabelledAbstract> = {
  read: readAbstracts,
  description:
    "EBM-NLP counts intervention tokens. The PICO Corpus counts arms, paired by their words; a list is right with none missed or added.",
  rowsOf: (gold) =>
    armSpans(gold).map((span) => ({
      value: gold.note.text.slice(span.start, span.end),
      spans: [span],
      source: "rules",
    })),
  tally(answered) {
    const { isByToken, labels } = answered.gold;
    const spans = answered.rows.flatMap((row) => row.spans);
    return new Map([isByToken ? ["tokens", countTokens(labels, "INT", spans)] : ["arms", countArms(answered)]]);
  },
  scores(answered): Record<string, number> {
    if (answered.some(({ gold }) => gold.isByToken)) return {};
    const right = answered.map(countArms).filter((counts) => counts.falsePositives + counts.falseNegatives === 0);
    return { "arm lists right": ratio(right.length, answered.length) };
  },
};

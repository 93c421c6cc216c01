// What a note asserts by a mention, by a linear classifier. scripts/measure/assertions/ holds its labels and trains it.
import { readFileSync } from "node:fs";
import { cached } from "../../platform/collections.js";
import { rulesPath } from "../../text/load-phrase-table.js";
import { wordSet } from "../../text/phrase-table.js";
import { tokenText, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { FeatureIndex } from "./feature-index.js";
import { describeMention } from "./features.js";

/** `given` is a drug given once or during a stay. `named` only occurs: a risk, a plan, advice, the name of a test. */
export const ASSERTIONS = [
  "current",
  "past",
  "given",
  "allergy",
  "denied",
  "uncertain",
  "named",
  "someone else's",
  "another sense",
] as const;

export type Assertion = (typeof ASSERTIONS)[number];

/** Those which say that the patient has or had it. */
export const ASSERTED: readonly Assertion[] = ["current", "past", "given", "allergy"];

/** How likely each assertion is. They add up to 1. */
export type Likelihoods = Record<Assertion, number>;

export interface Weights {
  /** Of the features, ascending. */
  keys: readonly number[];
  /** For each key, a weight for each assertion, in steps of `step`. */
  values: Int8Array;
  step: number;
}

export const WEIGHTS_FILE = "assertion-weights.json";

let shipped: Weights | undefined;

function shippedWeights(): Weights {
  if (shipped) return shipped;
  const { keys, values, step } = JSON.parse(readFileSync(rulesPath(WEIGHTS_FILE), "utf8"));
  shipped = { keys, values: new Int8Array(Buffer.from(values, "base64")), step };
  return shipped;
}

const indexes = new WeakMap<Weights, FeatureIndex>();

function startCount(weights: Weights): FeatureIndex {
  const index = cached(indexes, weights, () => new FeatureIndex(weights.keys));
  index.startMention();
  return index;
}

export function classifyMention(mention: Mention, tagged: TaggedNote, weights = shippedWeights()): Likelihoods {
  const { values, step } = weights;
  const index = startCount(weights);
  const sums = ASSERTIONS.map(() => 0);
  describeMention(mention, tagged, (key) => {
    const place = index.take(key) * sums.length;
    if (place >= 0) for (let at = 0; at < sums.length; at++) sums[at] += values[place + at];
  });
  const odds = sums.map((sum) => Math.exp(sum * step));
  const total = odds.reduce((a, b) => a + b);
  const likelihoods = {} as Likelihoods;
  for (let at = 0; at < odds.length; at++) likelihoods[ASSERTIONS[at]] = odds[at] / total;
  return likelihoods;
}

const MOST_WORDS = 3;
const IDLE_WORDS = wordSet("a an the of as to and or with in on at for");

/** The words that count most for one assertion against another, in the note's order. */
function decidingWords(mention: Mention, tagged: TaggedNote, chosen: Assertion, rival: Assertion): string[] {
  const weights = shippedWeights();
  const [pro, contra] = [ASSERTIONS.indexOf(chosen), ASSERTIONS.indexOf(rival)];
  const { flags, hashes } = tagged.tokens;
  const shares = new Map<number, number>();
  const index = startCount(weights);
  describeMention(mention, tagged, (key, firstToken, lastToken) => {
    const place = index.take(key) * ASSERTIONS.length;
    if (place < 0) return;
    const share = (weights.values[place + pro] - weights.values[place + contra]) / (lastToken - firstToken + 1);
    for (let at = firstToken; at >= 0 && at <= lastToken; at++)
      if (flags[at] & WORD && !IDLE_WORDS.has(hashes[at])) shares.set(at, (shares.get(at) ?? 0) + share);
  });
  const ranked = [...shares].sort((a, b) => b[1] - a[1]).slice(0, MOST_WORDS);
  return ranked
    .filter(([, share]) => share > 0 && share >= ranked[0][1] / 2)
    .sort(([a], [b]) => a - b)
    .map(([token]) => tokenText(tagged.tokens, token));
}

const DOUBTS: Partial<Record<Assertion, string>> = {
  denied: "it may be denied",
  uncertain: "it may only be suspected",
  named: "it may only be named",
  "someone else's": "it may be someone else's",
  "another sense": "the words may mean something else",
};

/** The likeliest reading other than that the patient has or had it, with the words that point to that. */
export function whyNotAsserted(mention: Mention, tagged: TaggedNote): string {
  const likelihoods = classifyMention(mention, tagged);
  const ranked = ASSERTIONS.toSorted((a, b) => likelihoods[b] - likelihoods[a]);
  const [doubt] = ranked.filter((assertion) => !ASSERTED.includes(assertion));
  const [rival] = ranked.filter((assertion) => ASSERTED.includes(assertion));
  const words = [...new Set(decidingWords(mention, tagged, doubt, rival))].map((word) => `"${word}"`);
  return `${DOUBTS[doubt]}${words.length > 0 ? `, going by ${words.join(", ")}` : ""}`;
}

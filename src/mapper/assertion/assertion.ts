// What a note asserts by a mention, by a linear classifier. scripts/measure/assertions/ holds its labels and trains it.
import { readFileSync } from "node:fs";
import { firstWhere } from "../../text/first-where.js";
import { rulesPath } from "../../text/load-phrase-table.js";
import { tokenText, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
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

/** Calls `visit` once for each known feature, with the place of its weights. */
function visitFeatures(
  mention: Mention,
  tagged: TaggedNote,
  { keys }: Weights,
  visit: (place: number, firstToken: number, lastToken: number) => void,
): void {
  const seen = new Set<number>();
  describeMention(mention, tagged, (key, firstToken, lastToken) => {
    const row = firstWhere(keys.length, (at) => keys[at] >= key);
    if (keys[row] !== key || seen.has(row)) return;
    seen.add(row);
    visit(row * ASSERTIONS.length, firstToken, lastToken);
  });
}

export function classifyMention(mention: Mention, tagged: TaggedNote, weights = shippedWeights()): Likelihoods {
  const { values, step } = weights;
  const sums = ASSERTIONS.map(() => 0);
  visitFeatures(mention, tagged, weights, (place) => {
    for (let at = 0; at < sums.length; at++) sums[at] += values[place + at];
  });
  const odds = sums.map((sum) => Math.exp(sum * step));
  const total = odds.reduce((a, b) => a + b);
  const likelihoods = {} as Likelihoods;
  for (const [at, assertion] of ASSERTIONS.entries()) likelihoods[assertion] = odds[at] / total;
  return likelihoods;
}

const MOST_WORDS = 3;

/** The words that count most for one assertion against another, in the note's order. */
function decidingWords(mention: Mention, tagged: TaggedNote, chosen: Assertion, rival: Assertion): string[] {
  const weights = shippedWeights();
  const [pro, contra] = [ASSERTIONS.indexOf(chosen), ASSERTIONS.indexOf(rival)];
  const { flags } = tagged.tokens;
  const shares = new Map<number, number>();
  visitFeatures(mention, tagged, weights, (place, firstToken, lastToken) => {
    const share = (weights.values[place + pro] - weights.values[place + contra]) / (lastToken - firstToken + 1);
    for (let at = firstToken; at >= 0 && at <= lastToken; at++)
      if (flags[at] & WORD) shares.set(at, (shares.get(at) ?? 0) + share);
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
  const words = decidingWords(mention, tagged, doubt, rival).map((word) => `"${word}"`);
  return `${DOUBTS[doubt]}${words.length > 0 ? `, going by ${words.join(", ")}` : ""}`;
}

import { readPhrases } from "./load-phrase-table.js";
import { COMMA, HYPHEN, SLASH } from "./marks.js";
import { PhraseTable } from "./phrase-table.js";
import { readNumber } from "./read-number.js";
import { hashOf, NUMBER, SPACED, type Tokens, tokenText, WORD } from "./tokenize.js";

/** ontology/rules/comparators.tsv explains each. */
export type Comparator = "min" | "max" | "above" | "below" | "worse" | "better";

/** A number, range or bound as written. A bound's missing end is infinite. */
export interface Quantity {
  low: number;
  high: number;
  /** A bound leaves out its own number, as in "> 60". */
  exclusive?: boolean;
  /** "Worse" and "better" leave `low` and `high` as written, for a caller who knows the test. */
  comparator?: Comparator;
  lastToken: number;
}

const PLURAL = hashOf("s");
const BETWEEN = hashOf("between");
const AND = hashOf("and");
const TO = hashOf("to");

export const COMPARATOR_PHRASES = readPhrases("comparators.tsv");

/** What a number is expected to be. Each takes more words for comparators than the one before. */
export type Expected = "result" | "claim" | "limit";

const leading: Record<Expected, PhraseTable<Comparator>> = {
  result: new PhraseTable(),
  claim: new PhraseTable(),
  limit: new PhraseTable(),
};
const trailing = new PhraseTable<Comparator>();
for (const [phrase, { comparator, place, only }] of COMPARATOR_PHRASES) {
  if (!only) (place === "before" ? leading.result : trailing).add(phrase, comparator as Comparator);
  if (place !== "before") continue;
  if (only !== "limits") leading.claim.add(phrase, comparator as Comparator);
  leading.limit.add(phrase, comparator as Comparator);
}

/** What "above", "at most" and the like make of a number or range. */
export function applyComparator<Read extends Quantity>(quantity: Read, comparator: Comparator): Read {
  let { low, high } = quantity;
  if (comparator === "min") high = Infinity;
  else if (comparator === "max") low = -Infinity;
  else if (comparator === "above") [low, high] = [high, Infinity];
  else if (comparator === "below") [low, high] = [-Infinity, low];
  return { ...quantity, low, high, exclusive: comparator === "above" || comparator === "below", comparator };
}

/** "7.2", "7,2", or "120s" for 120 to 129. */
export function readFigure(tokens: Tokens, at: number, limit: number, mayHaveComma = true): Quantity | undefined {
  const { hashes, flags, starts, ends } = tokens;
  const number = at < limit ? readNumber(tokens, at) : undefined;
  if (!number) return undefined;
  let { value, lastToken } = number;
  const hasDecimalComma =
    mayHaveComma &&
    hashes[lastToken + 1] === COMMA &&
    (flags[lastToken + 2] & (NUMBER | SPACED)) === NUMBER &&
    ends[lastToken + 2] - starts[lastToken + 2] <= 2 &&
    lastToken + 2 < limit &&
    Number.isInteger(value);
  if (hasDecimalComma) {
    lastToken += 2;
    value = Number(`${value}.${tokenText(tokens, lastToken)}`);
  }
  if (hashes[lastToken + 1] !== PLURAL || flags[lastToken + 1] & SPACED) return { low: value, high: value, lastToken };
  return { low: value, high: value + (value >= 10 ? 9 : 0.9), lastToken: lastToken + 1 };
}

/** The number or range that starts at token `at` and ends before token `limit`: "7.2", "130-170", "120s to 140s". */
export function readRange(tokens: Tokens, at: number, limit: number): Quantity | undefined {
  const { hashes } = tokens;
  const first = readFigure(tokens, at, limit);
  if (!first) return undefined;
  const link = hashes[first.lastToken + 1];
  const isLinked = link === HYPHEN || link === TO || (link === AND && hashes[at - 1] === BETWEEN);
  if (!isLinked) return first;
  // The comma of "100-120,3 times a day" is no decimal point, but those of "7,2-7,8" are.
  const second = readFigure(tokens, first.lastToken + 2, limit, hashes[at + 1] === COMMA);
  if (!second || second.low <= first.low) return first;
  // A third part makes it a date or a ratio.
  const next = hashes[second.lastToken + 1];
  return next === HYPHEN || next === SLASH ? first : { low: first.low, high: second.high, lastToken: second.lastToken };
}

/** "Or higher" at token `at`, where it is said of the number before it. */
function trailingAt(tokens: Tokens, at: number, limit: number) {
  const found = trailing.longestAt(tokens, at, limit);
  if (!found) return undefined;
  // "Hemoglobin 9 and lower back pain", "80 kg and up 2 kg".
  if (tokens.hashes[at] === AND && found.lastToken + 1 < limit && tokens.flags[found.lastToken + 1] & (WORD | NUMBER))
    return undefined;
  // In "3.0 or above 5.5" and "3 or more than that", the words lead on to something else.
  const other = leading.claim.longestAt(tokens, found.lastToken, limit);
  return other && (other.lastToken > found.lastToken || readFigure(tokens, other.lastToken + 1, limit))
    ? undefined
    : found;
}

/**
 * What `read` finds at token `at`, with a comparator before or after it: "at least 2", "class II or higher".
 */
export function readQuantity<Read extends Quantity>(
  tokens: Tokens,
  at: number,
  limit: number,
  read: (at: number, isBound: boolean) => Read | undefined,
  expected: Expected = "result",
): Read | undefined {
  const before = leading[expected].longestAt(tokens, at, limit);
  const quantity = read(before ? before.lastToken + 1 : at, before !== undefined);
  if (!quantity) return undefined;
  const after = trailingAt(tokens, quantity.lastToken + 1, limit);
  if (after) quantity.lastToken = after.lastToken;
  const comparator = (before ?? after)?.values[0];
  return comparator ? applyComparator(quantity, comparator) : quantity;
}

import type { Lab } from "../../ontology/labs.js";
import { HYPHEN, SLASH } from "../../text/marks.js";
import { applyComparator } from "../../text/read-quantity.js";
import { NUMBER, type Tokens } from "../../text/tokenize.js";
import { readValue, type WrittenValue } from "./read-value.js";
import { mayBeResult } from "./to-measurement.js";
import { isOneOf, valueWords } from "./value-words.js";

export const JOINS = valueWords("pair join");
const isSystolic = isOneOf(["systolic blood pressure"]);
const isHemoglobin = isOneOf(["hemoglobin"]);
const isHematocrit = isOneOf(["hematocrit"]);

/** A hematocrit is three times its hemoglobin, so "H&H 32.3/11.3" was dictated backwards. */
function isSwapped(labs: readonly Lab[], [first, second]: WrittenValue[]): boolean {
  return (
    isHemoglobin(labs[0]) && isHematocrit(labs[1]) && first.low < 60 && first.low > 2 * second.low && second.low > 1
  );
}

/** One value for each of `labs`, from token `first`: "132/74", "40 and 2.1". */
export function readGroup(
  tokens: Tokens,
  first: number,
  limit: number,
  labs: readonly Lab[],
): WrittenValue[] | undefined {
  const { hashes, flags } = tokens;
  const values: WrittenValue[] = [];
  for (let at = first; values.length < labs.length; ) {
    const isShort = JOINS.has(hashes[at + 1]) || (values.length > 0 && hashes[at + 3] === SLASH);
    let value = readValue(tokens, at, isShort ? at + 1 : limit);
    // "130-140/80-90".
    const upper =
      value &&
      hashes[at + 1] === HYPHEN &&
      hashes[at + 3] === SLASH &&
      values.length === 0 &&
      readValue(tokens, at + 2, at + 3);
    if (value && upper) value = { ...upper, low: value.low };
    if (!value) return undefined;
    values.push(value);
    at = value.lastToken + 1;
    // One more number makes it a date.
    if (values.length === labs.length && hashes[at] === SLASH && flags[at + 1] & NUMBER && !isSystolic(labs[0]))
      return undefined;
    if (values.length < labs.length && !JOINS.has(hashes[at])) return undefined;
    while (at < limit && JOINS.has(hashes[at])) at++;
  }
  const { lastToken } = values[values.length - 1];
  // "Above 140/90" and "140/90 or higher" bound both numbers. In "140/>90" and "BUN/Cr >100/1.5" a bound is one test's.
  const slash = values[0].lastToken + 1;
  const isShared = isSystolic(labs[0]) && hashes[slash] === SLASH && flags[slash + 1] & NUMBER;
  const shared = isShared ? values.find(({ comparator }) => comparator)?.comparator : undefined;
  const ordered = isSwapped(labs, values) ? values.toReversed() : values;
  const group = ordered.map((value) => ({
    ...(shared && !value.comparator ? applyComparator(value, shared) : value),
    lastToken,
  }));
  return group.every((value, position) => mayBeResult(labs[position], value)) ? group : undefined;
}

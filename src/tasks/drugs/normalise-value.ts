import type { TokenSpan } from "../../text/span.js";
import type { Tokens } from "../../text/tokenize.js";
import type { SignatureType } from "./relation.js";
import { loadGrammar, type Word, wordAt } from "./rules/load-grammar.js";

/** A value in a form to compute with. A field that ends in `Max` is the top of a range. */
export interface Normalised {
  amount?: number;
  amountMax?: number;
  /** The amounts of a combination, such as 5/325, in place of `amount`. */
  components?: number[];
  /** In UCUM. */
  unit?: string;
  timesPerDay?: number;
  timesPerDayMax?: number;
  asNeeded?: true;
  days?: number;
  daysMax?: number;
  /** The usual name of a route or form. */
  name?: string;
}

/** A word or mark of the value, or a whole number with its fraction: "1 1/2", "one and a half". */
interface Part {
  meanings: Word["meanings"];
  number?: number;
}

const DAYS: Record<string, number> = { min: 1 / 1440, h: 1 / 24, d: 1, wk: 7, mo: 30, a: 365 };
/** "5-325 mg" is a combination, even of a drug that the vocabulary lacks. */
const WIDEST_RANGE = 5;

const rounded = (value: number): number => Number(value.toPrecision(6));
/** Whether a part is one of these words, each of which some pattern names. */
const is = (part: Part | undefined, ...words: string[]): boolean =>
  words.some((word) => part?.meanings[`"${word}"`] !== undefined);
const numbersIn = (parts: Part[]): number[] => parts.flatMap(({ number }) => number ?? []);
const fractionOf = (written: string): number => Number(written.split("/")[0]) / Number(written.split("/")[1] ?? 1);

/** Undefined where the words give nothing to compute with, as in "sliding scale" or "until Friday". */
export function normaliseValue(
  type: SignatureType,
  tokens: Tokens,
  span: TokenSpan,
  { isCombination = false } = {},
): Normalised | undefined {
  const parts = partsOf(tokens, span);
  if (type === "Strength" || type === "Dosage") return amountOf(parts, type === "Strength" && isCombination);
  if (type === "Frequency") return frequencyOf(parts);
  if (type === "Duration") return durationOf(parts);
  const names = parts.map(({ meanings }) => (type === "Route" ? meanings.route : (meanings.form ?? meanings.release)));
  const name = [
    ...new Set(
      names.map((each, at) => each ?? parts[at].meanings.injection ?? parts[at].meanings.counted).filter(Boolean),
    ),
  ].join(", ");
  return name ? { name } : undefined;
}

function partsOf(tokens: Tokens, { firstToken, lastToken }: TokenSpan): Part[] {
  const parts: Part[] = [];
  for (let at = firstToken; at <= lastToken; at++) {
    const { word, value, lastToken: last } = wordAt(loadGrammar().words, tokens, at, lastToken + 1);
    const [before, top] = [parts.at(-1), parts.at(-2)?.number];
    const isProper = value !== undefined && value <= 4 && is(before, "/") && (top === 1 || top === 3);
    if (isProper && Number.isInteger(value) && top < value) addFraction(parts, top / value, 2);
    else if (word.meanings.fraction) {
      // "One-half" and "three quarters" multiply.
      const back = is(before, "-") ? 2 : 1;
      const times = parts.at(-back)?.number;
      addFraction(parts, (times ?? 1) * fractionOf(word.meanings.fraction), times === undefined ? 0 : back);
    } else parts.push({ meanings: word.meanings, number: value });
    at = last;
  }
  return parts;
}

/** Puts a fraction in place of the last `used` parts, joined to any whole number before it. */
function addFraction(parts: Part[], fraction: number, used: number): void {
  parts.length -= used;
  const at = parts.findLastIndex((part) => !is(part, "-", "and", "a"));
  const whole = parts[at]?.number;
  if (whole !== undefined) parts.length = at;
  parts.push({ meanings: {}, number: (whole ?? 0) + fraction });
}

function unitOf({ meanings }: Part): string | undefined {
  return meanings.mass ?? meanings.units ?? meanings.volume;
}

function amountOf(parts: Part[], isCombination: boolean): Normalised | undefined {
  const unitAt = parts.findIndex(unitOf);
  const unit = parts[unitAt] && unitOf(parts[unitAt]);
  // "800 mg/160 mg" is a combination, and "40 mg/0.4 mL" a concentration.
  const lastUnitAt = parts.findLastIndex((part) => unitOf(part) === unit);
  const [own, rest] = [parts.slice(0, lastUnitAt + 1), parts.slice(lastUnitAt + 1)];
  const numbers = numbersIn(own);
  if (numbers.length === 0 || parts.some((part) => is(part, ":", "#"))) return undefined;
  const divisors = rest.flatMap((part, at) => {
    const divisor = part.meanings.basis ?? part.meanings.time ?? unitOf(part);
    return divisor ? `/${rest[at - 1]?.number ?? ""}${divisor}` : [];
  });
  // "20 mcg-0.1 mg" has no one unit.
  if (rest.some(({ meanings }) => meanings.mass) && is(rest[0], "-")) return undefined;
  const whole = unit && unit + divisors.join("");
  const mayBeRange = !isCombination && numbers[0] <= numbers[1] && numbers[1] <= numbers[0] * WIDEST_RANGE;
  const isRange = own.some((part) => is(part, "to", "or", "and")) || (mayBeRange && !own.some((part) => is(part, "/")));
  const [amount, amountMax] = [Math.min(...numbers), Math.max(...numbers)];
  if (numbers.length > 1 && !isRange) return { components: numbers, unit: whole };
  return amountMax > amount ? { amount, amountMax, unit: whole } : { amount, unit: whole };
}

function frequencyOf(parts: Part[]): Normalised | undefined {
  const rates = ratesOf(parts).filter(Number.isFinite).map(rounded);
  const found: Normalised = {};
  const isLimit = is(parts[0], "up to");
  if (rates.length > 0 && !isLimit) found.timesPerDay = Math.min(...rates);
  if (new Set(rates).size > (isLimit ? 0 : 1)) found.timesPerDayMax = Math.max(...rates);
  if (parts.some(({ meanings }) => "prn" in meanings)) found.asNeeded = true;
  return Object.keys(found).length > 0 ? found : undefined;
}

/** The times a day that a schedule allows: one figure, or the two ends of a range. */
function ratesOf(parts: Part[]): number[] {
  const having = (className: string) => parts.filter(({ meanings }) => className in meanings);
  const total = (className: string) =>
    having(className).reduce((sum, part) => sum + Number(part.meanings[className]), 0);
  const weekdays = having("weekday").length;
  if (weekdays > 0) return [weekdays / 7];
  const at = parts.findIndex(({ meanings }) => meanings.frequency ?? meanings.time ?? meanings.timely);
  if (at < 0) return total("daypart") > 0 ? [total("daypart")] : [];
  const { frequency, time, timely, daypart } = parts[at].meanings;
  if (frequency === "") return [];
  // "q.a.c. and h.s." adds a time of day; "daily at bedtime" only says when.
  const added = parts.findIndex((part, position) => is(part, "and") && position > at);
  if (frequency) return [fractionOf(frequency) + (added < 0 || !daypart ? 0 : (ratesOf(parts.slice(added))[0] ?? 0))];
  // The number in "at 8 p.m. daily" is a time of day.
  const before = parts
    .slice(0, at)
    .filter((_, position) => !parts[position + 1].meanings.daypart || position + 1 === at);
  const days = DAYS[time ?? timely ?? ""];
  const counts = before.flatMap(({ number, meanings }) => number ?? (meanings.repeats ? Number(meanings.repeats) : []));
  if (before.some((part) => part.meanings.repeats || is(part, "times", "time", "x"))) {
    return counts.map((count) => count / days);
  }
  if (before.some((part) => is(part, "other"))) counts.push(2);
  if (counts.length > 0) return counts.map((count) => 1 / (count * days));
  return [days === 1 ? Math.max(1, total("daypart")) : 1 / days];
}

function durationOf(parts: Part[]): Normalised | undefined {
  const at = parts.findIndex(({ meanings }) => meanings.time);
  if (at < 0 || is(parts[0], "until")) return undefined;
  const counts = numbersIn(parts.slice(0, at));
  if (counts.length === 0 && is(parts[at - 1], "a", "an")) counts.push(1);
  const [days, daysMax] = counts.map((count) => rounded(count * DAYS[parts[at].meanings.time ?? ""]));
  if (days === undefined) return undefined;
  return daysMax === undefined ? { days } : { days, daysMax };
}

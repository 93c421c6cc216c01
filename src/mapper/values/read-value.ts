import { type Lab, labUnitNames, readLabUnit } from "../../ontology/labs.js";
import { parseLevel, type Scale } from "../../ontology/scales.js";
import { RESULT_UNITS } from "../../ontology/units.js";
import { CLOSE_BRACKET, COMMA, HYPHEN, OPEN_BRACKET, SLASH } from "../../text/marks.js";
import { PhraseTable, wordSet } from "../../text/phrase-table.js";
import { readNumber } from "../../text/read-number.js";
import {
  applyComparator,
  type Expected,
  type Quantity,
  readFigure,
  readQuantity,
  readRange,
} from "../../text/read-quantity.js";
import { hashOf, NUMBER, SPACED, type Tokens, tokenEnding, tokenText, WORD } from "../../text/tokenize.js";
import { anyOf, valueWords } from "./value-words.js";

/** A quantity before its unit is converted. */
export interface WrittenValue extends Quantity {
  unit?: string;
  /** The unit goes on as that of no test does: "mL/hr". */
  hasDivisor?: boolean;
  /** "14.0" is not written as a whole number is. */
  hasDecimals?: boolean;
  levels?: string[];
}

/** Stands for what has the form of a unit, and is none that we know. */
export const STRANGE_UNIT = "?";

const DIVIDERS = wordSet("/ per");
const PERCENT = wordSet("% percent");
const IN = hashOf("in");
const TIMES = wordSet("x × *");
const TENS = wordSet("10 102 103 104 105 106 109 1012");

const OUT = hashOf("out");

let units: PhraseTable<string> | undefined;

/** Also the units of other things, so that "creatinine 1.7 g/day" and "weight down 5 days" are not taken for results. */
function loadUnits(): PhraseTable<string> {
  const table = new PhraseTable<string>();
  for (const name of [...labUnitNames(), ...RESULT_UNITS]) {
    for (const spelling of new Set([name, name.replace(/\bu(?=mol|g|L|IU|U)/, "µ"), name.replace("/", " per ")]))
      table.add(spelling, name);
  }
  return table;
}

export function readUnit(tokens: Tokens, at: number, limit: number) {
  const { hashes, flags, starts, ends } = tokens;
  units ??= loadUnits();
  const unit = units.longestAt(tokens, at, limit);
  // Only a quotient that goes on past any listed spelling needs the slow reader: "mg per deciliter", "gms%".
  const next = unit ? unit.lastToken + 1 : at + Number(!DIVIDERS.has(hashes[at]));
  const goesOn = DIVIDERS.has(hashes[next]) ? flags[next + 1] & WORD : unit && PERCENT.has(hashes[next]);
  const isPower = TENS.has(hashes[at + Number(TIMES.has(hashes[at]))]) && (!unit || unit.lastToken === at);
  const spelled = (goesOn || isPower) && readLabUnit(tokens, at, limit);
  if (spelled && spelled.lastToken >= next) return { values: [spelled.name], lastToken: spelled.lastToken };
  if (!unit || unit.lastToken > at || !(flags[at] & WORD)) return unit;
  // In "Na 138 K 3.7" the letter names the next test, and in "1.9 in March" the word is no inch.
  const namesNext = flags[at + 1] & NUMBER && ends[at] - starts[at] <= 2 && flags[at] & SPACED;
  const isPreposition = hashes[at] === IN && flags[at + 1] & WORD;
  return namesNext ||
    isPreposition ||
    (hashes[at + 1] === SLASH && flags[at] & SPACED && flags[at + 2] & WORD && ends[at] - starts[at] === 1)
    ? undefined
    : unit;
}

const UNIT_FORM = new RegExp(
  [
    String.raw`[x×*]\s?10(?:[\^e*(]?\d+\)?|[²³⁰-⁹]+)?(?:\s?/\s?\p{L}+\d?)?(?!\.?\d)`,
    String.raw`(?:\p{L}{1,7}\s?)?(?:/\s?|per )[dmµμuc]?l\b`,
    String.raw`(?:[x×]|times|-?fold) ?(?:(?:the|above|of) )*${anyOf("limit of normal")}\b`,
  ].join("|"),
  "iuy",
);

/** The last token of what looks like a unit at token `at`: "x10^7/uL", "ukat/L", "times normal". */
function endOfUnitForm(tokens: Tokens, at: number, limit: number): number | undefined {
  UNIT_FORM.lastIndex = tokens.starts[at];
  const match = at < limit ? UNIT_FORM.exec(tokens.text) : null;
  return match ? tokenEnding(tokens, at, match[0].length) : undefined;
}

/** Takes in the unit that follows a value, in brackets or not. */
function addUnit(tokens: Tokens, value: WrittenValue, limit: number): WrittenValue {
  const { hashes } = tokens;
  const next = value.lastToken + 1;
  const bracketed = hashes[next] === OPEN_BRACKET ? readUnit(tokens, next + 1, limit) : undefined;
  const isClosed = bracketed && hashes[bracketed.lastToken + 1] === CLOSE_BRACKET;
  const unit = isClosed ? bracketed : readUnit(tokens, next, limit);
  const formEnd = endOfUnitForm(tokens, next, limit);
  if (formEnd !== undefined && formEnd > (unit?.lastToken ?? -1))
    return { ...value, unit: STRANGE_UNIT, lastToken: formEnd };
  if (!unit) return value;
  const lastToken = unit.lastToken + (isClosed ? 1 : 0);
  const hasDivisor = DIVIDERS.has(hashes[lastToken + 1]) && readUnit(tokens, lastToken + 2, limit) !== undefined;
  return { ...value, unit: unit.values[0], hasDivisor, lastToken };
}

/** "-2.5", but not the "-10-12" of "ICP-10-12". */
function readNegative(tokens: Tokens, at: number, limit: number): Quantity | undefined {
  const range = tokens.flags[at + 1] & SPACED ? undefined : readRange(tokens, at + 1, limit);
  return range && range.low === range.high ? { ...range, low: -range.low, high: -range.high } : undefined;
}

interface ValueOptions {
  /** A hyphen before the number is its sign. */
  isSigned?: boolean;
  expected?: Expected;
}

/** The value that starts at token `at` and ends before token `limit`: "7.2%", "> 60", "130-170 mg/dL", "2 or higher". */
export function readValue(
  tokens: Tokens,
  at: number,
  limit: number,
  { isSigned, expected }: ValueOptions = {},
): WrittenValue | undefined {
  const readAmount = (first: number, isBound: boolean) => {
    // "Above 55-60" is no surer than "above 55".
    const readUnsigned = isBound ? readFigure : readRange;
    const range = (isSigned && tokens.hashes[first] === HYPHEN ? readNegative : readUnsigned)(tokens, first, limit);
    const hasDecimals = range && /\.\d+$/.test(tokenText(tokens, range.lastToken)) ? true : undefined;
    return range && addUnit(tokens, { ...range, hasDecimals }, limit);
  };
  const value = readQuantity(tokens, at, limit, readAmount, expected);
  // "20 or more pounds".
  return value?.comparator && !value.unit ? addUnit(tokens, value, limit) : value;
}

const LONGEST_LEVEL = 12;
const JOINS = valueWords("level join");
const REPEATS = valueWords("level repeat");

function levelAt(tokens: Tokens, at: number, limit: number, scale: Scale) {
  if (at >= limit) return undefined;
  const start = tokens.starts[at];
  const text = tokens.text.slice(start, Math.min(start + LONGEST_LEVEL, tokens.ends[limit - 1]));
  // "Stage 3 a year ago" has an article, and "stage IV B-cell lymphoma" or "stage II c/b" the start of a word.
  const level = parseLevel(
    scale,
    text.replace(/(?:^| )(?:a\b|[a-z](?=[-/](?![IV]+[A-D]?\b|[A-D]\b)[a-z])).*|(?:^| )[A-Z](?=-[a-z]).*/, ""),
  );
  if (!level) return undefined;
  const lastToken = tokenEnding(tokens, at, level.written.length);
  const isAmount = tokens.flags[lastToken] & NUMBER && lastToken === at && readUnit(tokens, at + 1, limit);
  return isAmount ? undefined : { ...level, lastToken };
}

/** "IIIB", "II-III", "3b or 4". */
function readLevelRange(tokens: Tokens, at: number, limit: number, scale: Scale): WrittenValue | undefined {
  const { hashes, flags } = tokens;
  const first = levelAt(tokens, at, limit, scale);
  if (!first) return undefined;
  const levels = [first.written];
  let last = first;
  while (JOINS.has(hashes[last.lastToken + 1])) {
    const join = last.lastToken + 1;
    let nextToken = join + 1;
    while (REPEATS.has(hashes[nextToken])) nextToken++;
    const next = levelAt(tokens, nextToken, limit, scale);
    // In "CKD 2/2 diabetes" the numbers mean "secondary to".
    if (next?.low === last.low && hashes[join] === SLASH) return undefined;
    if (!next || next.low <= last.low || (hashes[join] === COMMA && !(flags[nextToken] & WORD))) break;
    levels.push(next.written);
    last = next;
  }
  return { low: first.low, high: last.high, levels, lastToken: last.lastToken };
}

/** The level, range or bound on a scale that starts at token `at`. On every such scale, higher is worse. */
export function readLevel(tokens: Tokens, at: number, limit: number, scale: Scale): WrittenValue | undefined {
  const level = readQuantity(tokens, at, limit, (first) => readLevelRange(tokens, first, limit, scale));
  if (level?.comparator === "worse") return applyComparator(level, "min");
  return level?.comparator === "better" ? applyComparator(level, "max") : level;
}

/** Points out of a score's own total: "27/30", "27 out of 30". */
export function readScore(tokens: Tokens, at: number, lab: Lab): WrittenValue | undefined {
  const { hashes, flags } = tokens;
  if (lab.units[0].name !== "" || !(flags[at] & NUMBER) || (hashes[at + 1] !== SLASH && hashes[at + 1] !== OUT))
    return undefined;
  const lastToken = at + (hashes[at + 1] === SLASH ? 2 : 3);
  const points = readNumber(tokens, at)?.value;
  if (points === undefined || readNumber(tokens, lastToken)?.value !== lab.plausible.high) return undefined;
  return hashes[lastToken + 1] === SLASH ? undefined : { low: points, high: points, lastToken };
}

const POUNDS_AND_MORE =
  /(\d{1,3})(?:[ -]1\/2 ?(?:pounds|lbs?)\b| ?(?:pounds?|lbs?\.?|#),? ?(?:and )?(\d\d?(?:\.\d+)?) ?(?:ounces?|oz)\b)/iy;

const STONES = /(\d\d?) ?(?:st|stones?)\b(?: ?(\d\d?)\b(?: ?(?:pounds|lbs?)\b)?)?/iy;

/** "186-1/2 pounds", "176 lb 5.9 oz", "16 st 4". */
function readPounds(tokens: Tokens, at: number): WrittenValue | undefined {
  if (!(tokens.flags[at] & NUMBER)) return undefined;
  POUNDS_AND_MORE.lastIndex = STONES.lastIndex = tokens.starts[at];
  const stones = STONES.exec(tokens.text);
  const match = stones ?? POUNDS_AND_MORE.exec(tokens.text);
  if (!match) return undefined;
  const pounds = stones ? 14 * Number(match[1]) + Number(match[2] ?? 0) : Number(match[1]) + Number(match[2] ?? 8) / 16;
  return { low: pounds, high: pounds, unit: "lb", lastToken: tokenEnding(tokens, at, match[0].length) };
}

const GROUPED_COUNT = /\d{1,2},\d\d,\d{3}\b|\d{1,3}[.\s]\d{3}(?=\s?(?:\/|per|cells))|\d{1,3}\s000\b/y;

/** A count of cells with its thousands marked as in other countries: "250.000/mm3", "250 000", "2,50,000". */
function readGroupedCount(tokens: Tokens, at: number, limit: number): WrittenValue | undefined {
  GROUPED_COUNT.lastIndex = tokens.starts[at];
  const match = tokens.flags[at] & NUMBER ? GROUPED_COUNT.exec(tokens.text) : null;
  if (!match) return undefined;
  const count = Number(match[0].replace(/\D/g, ""));
  return addUnit(tokens, { low: count, high: count, lastToken: tokenEnding(tokens, at, match[0].length) }, limit);
}

const FEET_AND_INCHES =
  /([1-7]) ?(?:['’′]|-?(?:feet|foot|ft)\b\.?)(?:[ ,-]*(?:and )?((?:1[01]|\d)(?:\.\d+)?)(?![\d/])([ -]1\/2)?(?: ?(?:["”″]+|['’]{2}|-?(?:inches|inch|in)\b))?)?/iy;

/** A height such as 5'8" or "5 feet 8 inches", in inches. It reads on past "ft.", where a sentence seems to end. */
export function readLength(tokens: Tokens, at: number): WrittenValue | undefined {
  FEET_AND_INCHES.lastIndex = tokens.starts[at];
  const match = tokens.flags[at] & NUMBER ? FEET_AND_INCHES.exec(tokens.text) : null;
  if (!match) return undefined;
  const inches = 12 * Number(match[1]) + Number(match[2] ?? 0) + (match[3] ? 0.5 : 0);
  return { low: inches, high: inches, unit: "in", lastToken: tokenEnding(tokens, at, match[0].length) };
}

/** By a test's standard unit. */
const OWN_FORMS = new Map<string, (tokens: Tokens, at: number, limit: number, lab: Lab) => WrittenValue | undefined>([
  ["", (tokens, at, _, lab) => readScore(tokens, at, lab)],
  ["cm", readLength],
  ["kg", readPounds],
  ["K/uL", readGroupedCount],
]);

/** A value in a form that only this kind of test has: "IIIB", "27/30", 5'8". */
export function readOwnValue(tokens: Tokens, at: number, limit: number, lab: Lab): WrittenValue | undefined {
  if (lab.scale) return readLevel(tokens, at, limit, lab.scale);
  const read = OWN_FORMS.get(lab.units[0].name);
  return read && readQuantity(tokens, at, limit, (first) => read(tokens, first, limit, lab));
}

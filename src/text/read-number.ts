import { HYPHEN, PERIOD } from "./marks.js";
import { wordMap } from "./phrase-table.js";
import { hashOf, NUMBER, SPACED, type Tokens, tokenText, WORD } from "./tokenize.js";

export interface WrittenNumber {
  value: number;
  lastToken: number;
}

const SMALL =
  "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety";
const NUMBER_WORDS = wordMap<number>(
  Object.fromEntries([
    ...SMALL.split(" ").map((word, value) => [word, value]),
    ...TENS.split(" ").map((word, position) => [word, 20 + 10 * position]),
  ]),
);
const SCALES = wordMap({ hundred: 100, thousand: 1000 });
const POINT = hashOf("point");

/** The number that starts at token `at`: "7.2", "12,000", ".5", "twenty-five" or "seven point two". */
export function readNumber(tokens: Tokens, at: number): WrittenNumber | undefined {
  const { flags, hashes } = tokens;
  if (flags[at] & NUMBER) {
    const digits = tokenText(tokens, at);
    const value = Number(digits.length > 4 ? digits.replaceAll(",", "") : digits);
    return Number.isNaN(value) ? undefined : { value, lastToken: at };
  }
  if (flags[at] & WORD) return readSpelledNumber(tokens, at);
  if (hashes[at] === PERIOD && flags[at] & SPACED && (flags[at + 1] & (NUMBER | SPACED)) === NUMBER) {
    const value = Number(tokenText(tokens, at, at + 1));
    return Number.isNaN(value) ? undefined : { value, lastToken: at + 1 };
  }
  return undefined;
}

function readSpelledNumber(tokens: Tokens, at: number): WrittenNumber | undefined {
  const { hashes } = tokens;
  let value = NUMBER_WORDS.get(hashes[at]);
  if (value === undefined) return undefined;
  let last = at;
  if (value >= 20) {
    const next = hashes[last + 1] === HYPHEN ? last + 2 : last + 1;
    const ones = NUMBER_WORDS.get(hashes[next]) ?? 0;
    if (ones > 0 && ones < 10) [value, last] = [value + ones, next];
  }
  const scale = SCALES.get(hashes[last + 1]);
  if (scale) {
    [value, last] = [value * scale, last + 1];
    const rest = scale === 100 && !SCALES.has(hashes[last + 2]) ? readSpelledNumber(tokens, last + 1) : undefined;
    if (rest) return { value: value + rest.value, lastToken: rest.lastToken };
  }
  if (hashes[last + 1] === POINT) {
    let decimals = "";
    while ((NUMBER_WORDS.get(hashes[last + 2 + decimals.length]) ?? 10) < 10) {
      decimals += NUMBER_WORDS.get(hashes[last + 2 + decimals.length]);
    }
    if (decimals) return { value: Number(`${value}.${decimals}`), lastToken: last + 1 + decimals.length };
  }
  return { value, lastToken: last };
}

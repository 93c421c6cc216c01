// Results that are known by their form alone: "5 feet 8 inches", "36.8C", "98% on room air".

import type { Concept } from "../../ontology/concept.js";
import { labOf } from "../../ontology/labs.js";
import { hashOf, NUMBER, type Tokens } from "../../text/tokenize.js";
import { readLength, readValue, type WrittenValue } from "./read-value.js";
import { endOf, type ResultLine } from "./result-place.js";
import { toMeasurement } from "./to-measurement.js";
import { valueTable } from "./value-words.js";

type Reader = (tokens: Tokens, at: number, limit: number) => WrittenValue | undefined;

const TALL = hashOf("tall");
const ON_AIR = valueTable("on air");
const VITAL_SIGNS = ["blood pressure", "heart rate", "respiratory rate"];

/** Each test is looked for only in a sentence that names one of those in `beside`. */
export const UNNAMED: { test: string; beside: string[]; read: Reader }[] = [
  {
    test: "body height",
    beside: ["body height", "body weight"],
    read(tokens, at) {
      const value = readLength(tokens, at);
      // Feet alone may be a distance walked.
      return value && (value.lastToken >= at + 2 || tokens.hashes[at + 2] === TALL) ? value : undefined;
    },
  },
  {
    test: "temperature",
    beside: VITAL_SIGNS,
    read(tokens, at, limit) {
      const value = readValue(tokens, at, limit);
      return value?.hasDecimals && /^(?:[°º]|degrees )?[CF]$/.test(value.unit ?? "") ? value : undefined;
    },
  },
  {
    test: "oxygen saturation",
    beside: VITAL_SIGNS,
    read: (tokens, at, limit) => (ON_AIR.longestAt(tokens, at + 1, limit) ? readValue(tokens, at, limit) : undefined),
  },
];

/** The place and result of a sentence's first value that `read` finds. */
export function findUnnamed(line: ResultLine, test: Concept, read: Reader) {
  const { tokens, sentence } = line;
  const lab = labOf(test);
  for (let at = sentence.firstToken; lab && at < sentence.lastToken; at++) {
    const value = tokens.flags[at] & NUMBER ? read(tokens, at, endOf(line)) : undefined;
    if (!value) continue;
    const span = { start: tokens.starts[at], end: tokens.ends[value.lastToken] };
    const measurement = toMeasurement(lab, value, span);
    if (measurement?.unit) return { ...span, firstToken: at, lastToken: value.lastToken, measurements: [measurement] };
  }
  return undefined;
}

import { labOf } from "../../ontology/labs.js";
import { NUMBER, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { testsListed, valueTable, valueWords } from "./value-words.js";

const ORDERS = valueTable("orders test");
const REPEATS = valueWords("repeats test");
const NO_TEST = valueWords("names no test");
const driftsSlowly = testsListed("drifts slowly");
const FURTHEST_ORDER = 12;

/** Whether a sentence does more than order or plan a test whose value may have changed. */
export function mayReportResult(mention: Mention, tagged: TaggedNote): boolean {
  const lab = mention.concept && labOf(mention.concept);
  if (!lab || lab.scale || driftsSlowly(lab)) return false;
  const { tokens } = tagged;
  const sentence = tagged.sentences[mention.sentence];
  if (sentence.section === "instructions" || sentence.section.endsWith("medications")) return false;
  if (NO_TEST.has(tokens.hashes[mention.lastToken + 1])) return false;
  const first = Math.max(sentence.firstToken, mention.firstToken - FURTHEST_ORDER);
  const last = Math.min(sentence.lastToken, mention.lastToken + FURTHEST_ORDER);
  for (let at = first; at <= last; at++) if (ORDERS.longestAt(tokens, at, last + 1)) return false;
  const isLast = !tokens.flags.subarray(mention.lastToken + 1, last + 1).some((flag) => flag & (WORD | NUMBER));
  return !(isLast && REPEATS.has(tokens.hashes[mention.firstToken - 1]));
}

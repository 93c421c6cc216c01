import { starterId } from "../../ontology/concept.js";
import { expandChoices } from "../../platform/expand-choices.js";
import { packagePath } from "../../platform/package.js";
import { readDataTable, splitCell } from "../../platform/tables/read-data-table.js";
import { HYPHEN } from "../../text/marks.js";
import { PhraseTable } from "../../text/phrase-table.js";
import type { Sentence } from "../../text/sentence.js";
import { hashOf, NUMBER, SPACED, type Tokens, tokenText, UPPER_CASE, WORD } from "../../text/tokenize.js";
import type { Mention, TestResult } from "../mention.js";

/** ontology/rules/result-words.tsv explains those that it lists. A `name` may be a test that the vocabulary lacks. */
export type Meaning =
  | TestResult
  | ("alteration" | "sought" | "untested" | "denial" | "link" | "plural" | "lead" | "and" | "comma")
  | ("test" | "variant" | "name" | "other");

/** A run of tokens with one meaning. */
export interface Piece {
  meaning: Meaning;
  first: number;
  last: number;
  test?: Mention;
}

const PLUS = hashOf("+");
const VARIANT = /[A-Z]\d{2,4}[A-Z]\b|[Ee]xon ?\d+\b|(?:del|ex) ?(?:19|20|21)(?:del|ins)?\b|ITD\b|TKD\b/y;
const HER2 = starterId("HER2");
const HER2_SCORES: TestResult[] = ["negative", "negative", "equivocal", "positive"];

let words: PhraseTable<Meaning> | undefined;

function loadWords(): PhraseTable<Meaning> {
  const table = new PhraseTable<Meaning>();
  for (const row of readDataTable<"meaning" | "phrases">(packagePath("ontology/rules/result-words.tsv"))) {
    for (const phrase of splitCell(row.phrases).flatMap(expandChoices)) table.add(phrase, row.meaning as Meaning);
  }
  return table;
}

export const isResult = (meaning?: Meaning): meaning is TestResult =>
  meaning === "positive" || meaning === "negative" || meaning === "equivocal";

/** "ER+", "PR-" and the stain's score in "HER2 2+". */
function signAt(tokens: Tokens, at: number, test: Mention): Piece | undefined {
  const { hashes, flags } = tokens;
  const sign = (meaning: TestResult, last = at) => ({ meaning, first: at, last });
  if (test.lastToken === at - 1) {
    const isSpaced = flags[at] & SPACED;
    const joinsNext = !(flags[at + 1] & SPACED) && (flags[at + 1] & (WORD | NUMBER) || hashes[at + 1] === HYPHEN);
    if (hashes[at] === PLUS && !(isSpaced && flags[at + 1] & WORD)) return sign("positive");
    if (hashes[at] === HYPHEN && !isSpaced && !joinsNext) return sign("negative");
  }
  if (!(flags[at] & NUMBER) || !test.concept?.codes.includes(HER2)) return undefined;
  const score = Number(tokenText(tokens, at));
  const hasPlus = hashes[at + 1] === PLUS;
  return score in HER2_SCORES && (hasPlus || score === 0) ? sign(HER2_SCORES[score], at + Number(hasPlus)) : undefined;
}

function unlistedAt({ flags, starts, ends, text }: Tokens, at: number): Piece {
  VARIANT.lastIndex = starts[at];
  if (flags[at] & WORD && VARIANT.test(text)) {
    let last = at;
    while (ends[last] < VARIANT.lastIndex) last++;
    return { meaning: "variant", first: at, last };
  }
  const isName = flags[at] & UPPER_CASE || (flags[at] & (NUMBER | SPACED)) === NUMBER;
  return { meaning: isName ? "name" : "other", first: at, last: at };
}

/** Splits a sentence into its tests and the words that may give their results. */
export function splitResultPieces(tokens: Tokens, sentence: Sentence, tests: readonly Mention[]): Piece[] {
  words ??= loadWords();
  const pieces: Piece[] = [];
  let next = 0;
  for (let at = sentence.firstToken; at <= sentence.lastToken; at = pieces[pieces.length - 1].last + 1) {
    const test = tests[next];
    if (test?.firstToken <= at) {
      // "HIV positive" is one term.
      const holdsResult = test.lastToken > at && isResult(words.longestAt(tokens, test.lastToken)?.values[0]);
      pieces.push({ meaning: "test", first: at, last: Math.max(at - 1, test.lastToken - Number(holdsResult)), test });
      next++;
      continue;
    }
    const phrase = words.longestAt(tokens, at, test?.firstToken ?? sentence.lastToken + 1);
    const listed = phrase && { meaning: phrase.values[0], first: at, last: phrase.lastToken };
    pieces.push((next > 0 && signAt(tokens, at, tests[next - 1])) || listed || unlistedAt(tokens, at));
  }
  return pieces;
}

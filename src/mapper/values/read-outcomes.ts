import { starterId } from "../../ontology/concept.js";
import { lex } from "../../text/lex.js";
import { loadPhraseTable } from "../../text/load-phrase-table.js";
import { HYPHEN, PLUS } from "../../text/marks.js";
import type { PhraseTable } from "../../text/phrase-table.js";
import type { Sentence } from "../../text/sentence.js";
import type { TokenSpan } from "../../text/span.js";
import { NUMBER, SPACED, type Tokens, tokenEnding, tokenText, UPPER_CASE, WORD } from "../../text/tokenize.js";
import type { Measurement, Mention, TestResult } from "../mention.js";

/** ontology/rules/result-words.tsv explains those that it lists. A `name` may be a test that the vocabulary lacks. */
type Role =
  | TestResult
  | ("alteration" | "sought" | "untested" | "denial" | "link" | "plural" | "lead" | "and" | "comma")
  | ("test" | "variant" | "name" | "other");

interface Reading {
  role: Role;
  lastToken: number;
  test?: Mention;
}

type Piece = Reading & TokenSpan;

const VARIANT = /[A-Z]\d{2,4}[A-Z]\b|[Ee]xon ?\d+\b|(?:del|ex) ?(?:19|20|21)(?:del|ins)?\b|ITD\b|TKD\b/y;
const HER2 = starterId("HER2");
const HER2_SCORES: TestResult[] = ["negative", "negative", "equivocal", "positive"];

let words: PhraseTable<Role> | undefined;

const isResult = (role?: Role): role is TestResult =>
  role === "positive" || role === "negative" || role === "equivocal";

/** "ER+", "PR-" and the stain's score in "HER2 2+". */
function signAt(tokens: Tokens, at: number, test: Mention): Reading | undefined {
  const { hashes, flags } = tokens;
  const sign = (role: TestResult, lastToken = at) => ({ role, lastToken });
  if (at > 0 && test.lastToken === at - 1) {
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

function unlistedAt(tokens: Tokens, at: number): Reading {
  const { flags, starts, text } = tokens;
  VARIANT.lastIndex = starts[at];
  const variant = flags[at] & WORD && VARIANT.exec(text);
  if (variant) return { role: "variant", lastToken: tokenEnding(tokens, at, variant[0].length) };
  const isName = flags[at] & UPPER_CASE || (flags[at] & (NUMBER | SPACED)) === NUMBER;
  return { role: isName ? "name" : "other", lastToken: at };
}

/** Splits a sentence into its tests and the words that may give their results. */
function splitResultPieces(tokens: Tokens, sentence: Sentence, tests: readonly Mention[]): Piece[] {
  words ??= loadPhraseTable("result-words.tsv", ({ role }) => role as Role);
  const phrases = words;
  let next = 0;
  return lex<Reading>(tokens, sentence, (at) => {
    const test = tests[next];
    if (test?.firstToken <= at) {
      next++;
      // "HIV positive" is one term.
      const holdsResult = test.lastToken > at && isResult(phrases.longestAt(tokens, test.lastToken)?.values[0]);
      return [{ role: "test", lastToken: Math.max(at - 1, test.lastToken - Number(holdsResult)), test }];
    }
    const phrase = phrases.longestAt(tokens, at, test?.firstToken ?? sentence.lastToken + 1);
    const listed = phrase && { role: phrase.values[0], lastToken: phrase.lastToken };
    return [(next > 0 && signAt(tokens, at, tests[next - 1])) || listed || unlistedAt(tokens, at)];
  });
}

const ALTERED: Role[] = ["alteration", "variant"];
/** What may be part of one test's own phrase, and what of a list of tests. */
const OWN: Role[] = [...ALTERED, "link", "sought", "plural"];
const LISTED: Role[] = [...OWN, "test", "name", "and", "comma"];
const MOST_PIECES = 40;

const has = (pieces: readonly (Piece | undefined)[], ...roles: Role[]) =>
  pieces.some((piece) => piece && roles.includes(piece.role));

/** The pieces beside one for as long as they have these roles, then the result word if that is what stops them. */
function walk(pieces: readonly Piece[], from: number, step: 1 | -1, roles: readonly Role[]) {
  const passed: Piece[] = [];
  let at = from + step;
  for (; roles.includes(pieces[at]?.role) && passed.length < MOST_PIECES; at += step) passed.push(pieces[at]);
  const word = isResult(pieces[at]?.role) ? pieces[at] : undefined;
  return { passed, at, word, leadsOn: has([pieces[at + 1]], "test", "lead") };
}

/** The word that gives a test its result. `taken` holds those that are an earlier test's own. */
function wordFor({ flags }: Tokens, pieces: readonly Piece[], position: number, taken: Set<Piece>): Piece | undefined {
  const before = walk(pieces, position, -1, [...LISTED, "lead"]);
  const opener = before.passed.at(-1);
  const opens = has([opener], "lead") || !(has([opener], "and") || has(before.passed, "comma"));
  const earlier = before.word && opens && !taken.has(before.word) ? before.word : undefined;

  const own = walk(pieces, position, 1, OWN);
  // In "positive for ER negative for PR", the word after a test is the next one's.
  if (own.word && !(earlier && own.leadsOn)) {
    taken.add(own.word);
    // An equivocal stain is settled by the FISH that follows.
    const later = own.word.role === "equivocal" && walk(pieces, own.at, 1, [...OWN, "and", "comma", "name", "other"]);
    return (later && !later.leadsOn && later.word) || own.word;
  }
  if (earlier) return earlier;

  const list = walk(pieces, position, 1, LISTED);
  const last = list.passed.at(-1);
  if (!list.word || has([last], "and", "comma") || has([pieces[list.at + 1]], "lead")) return undefined;
  if (has(list.passed, "plural")) return list.word;
  // With no plural to show it, neither "EGFR mutation, ALK negative" nor the history "HIV, PPD negative" shares a result.
  if (has(own.passed, ...ALTERED) || (pieces[position].test?.nested && has(list.passed, "comma"))) return undefined;
  const isLoose = has(list.passed, "comma") && !has(list.passed, "and");
  return !isLoose || (has([last], "test") && flags[list.word.firstToken] & WORD) ? list.word : undefined;
}

/** The outcome of each test in a sentence that has one in words or signs: "ER+/PR-", "negative for EGFR and ALK". */
export function readOutcomes(tokens: Tokens, sentence: Sentence, tests: readonly Mention[]): Map<Mention, Measurement> {
  const pieces = splitResultPieces(tokens, sentence, tests);
  const isUntested = has(pieces, "untested");
  const taken = new Set<Piece>();
  const outcomes = new Map<Mention, Measurement>();
  for (const [position, { test }] of pieces.entries()) {
    if (!test) continue;
    const word = wordFor(tokens, pieces, position, taken);
    const phrase = (from: number, step: 1 | -1) => walk(pieces, from, step, [...OWN, "lead"]).passed;
    const [before, after] = [phrase(position, -1), phrase(position, 1)];
    const own = [
      ...(has(before.slice(0, 2), "lead") ? before.toReversed() : []),
      ...after,
      ...(word && taken.has(word) ? phrase(pieces.indexOf(word, position), 1) : []),
    ];
    // "No EGFR or ALK alteration" names it once, after the last test.
    const shared = test.negated ? walk(pieces, position, 1, LISTED).passed : [];
    const altered = [...own, ...shared].filter((piece) => has([piece], ...ALTERED));
    if (!word && (altered.length === 0 || isUntested || has(after, "sought"))) continue;
    const variants = own.filter(({ role }) => role === "variant");
    const opener = pieces[position - before.length - 1];
    const turns = has([opener], "denial") ? [opener] : [];
    const isDenied = turns.length > 0 || (!word && test.negated);
    const stated = (word?.role ?? "positive") as TestResult;
    const cited = [...turns, ...(word ? [word] : altered), ...variants];
    const denial = word ? undefined : test.cues?.find(({ attribute }) => attribute === "negated");
    outcomes.set(test, {
      start: Math.min(test.start, denial?.start ?? Infinity, ...cited.map(({ start }) => start)),
      end: Math.max(test.end, denial?.end ?? 0, ...cited.map(({ end }) => end)),
      result: isDenied ? (stated === "positive" ? "negative" : "equivocal") : stated,
      variant: variants.map(({ start, end }) => tokens.text.slice(start, end)).join(" ") || undefined,
    });
  }
  return outcomes;
}

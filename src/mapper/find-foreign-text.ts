import { firstWhere } from "../text/first-where.js";
import { readPhrases } from "../text/load-phrase-table.js";
import { APOSTROPHE, COLON, HYPHEN, PERIOD, SLASH } from "../text/marks.js";
import { PhraseTable } from "../text/phrase-table.js";
import type { Sentence } from "../text/sentence.js";
import type { Span } from "../text/span.js";
import {
  CAPITALISED,
  PARAGRAPH_START,
  SPACED,
  scanTokens,
  type Tokens,
  tokenText,
  UPPER_CASE,
  WORD,
} from "../text/tokenize.js";
import { wordSet } from "../text/word-set.js";
import type { TaggedNote } from "./mention.js";

type Language = "english" | "foreign";
type Kind = "english" | "mostly english" | "shared" | "sure" | "likely" | "weak";

const WEIGHTS = { sure: 3, likely: 2, weak: 1 };
/** The weight that makes text foreign: with no English word beside it, and between English words. */
const ENOUGH = { alone: 2, amongEnglish: 3 };
/** A language that the table lacks shows as this many words that are neither English nor terms. */
const FEWEST_STRANGE_WORDS = 4;
const LONGEST_NAME = 3;

const ENCLOSING = wordSet('" ( ) [ ] « » „');
const JOINING = new Set([APOSTROPHE, HYPHEN, SLASH]);
const NOT_ASCII = /[\u00c0-\u1fff\u3040-\ud7ff]/;
// One or two Greek letters are a symbol, as in "μg", and one Cyrillic letter may be a slip for a Latin one.
const OTHER_SCRIPT = /[^\P{L}\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}\p{sc=Common}]|\p{sc=Greek}{3}|\p{sc=Cyrillic}{2}/u;
const FOREIGN_ENDING =
  /(?:ci[oó]n|ciones|ção|ções|zion[ei]|[^aeiou]ung|ungen|keit|heid|[ai]dade?|m[ie]{1,2}nto|mente)$/;
const ENGLISH_LOOKING =
  /th|sh|wh|ph|gh|ck|ee|ea|oo|ou|(?:ed|ing|y|[st]ion|ment|ness|[nv]ce|ic|[ai]l|ive|ate|ure|ble|[ae]nt|[aeo]r|[^aeiou]s|[aeiou][^aeiou]e|[eiu]s|um)$/;

const WORDS = new PhraseTable<Kind>();
const MOST_WEIGHT = new Map<number, number>();
/** By the low bits of a word's hash: whether it may weigh anything, and an English word's whole hash. */
const MAY_WEIGH = new Uint8Array(1 << 16);
const ENGLISH = new Int32Array(1 << 12);
for (const [phrase, { kind }] of readPhrases("languages.tsv")) {
  const tokens = scanTokens(phrase);
  // A phrase goes by its first word, unless that is English too, as in "no hay".
  const word = WORDS.longestAt(tokens, 0, 1)?.values[0] === "shared" ? tokens.count - 1 : 0;
  const hash = tokens.hashes[word];
  if (kind in WEIGHTS) {
    MOST_WEIGHT.set(hash, Math.max(MOST_WEIGHT.get(hash) ?? 0, WEIGHTS[kind as keyof typeof WEIGHTS]));
    MAY_WEIGH[hash & 0xffff] = 1;
  } else if (kind === "english" && tokens.count === 1) ENGLISH[hash & 0xfff] = hash;
  WORDS.add(phrase, kind as Kind);
}

const isTitleCase = (flag: number) => (flag & (CAPITALISED | UPPER_CASE)) === CAPITALISED;

function isInTerm({ mentions }: TaggedNote, token: number): boolean {
  const after = firstWhere(mentions.length, (at) => mentions[at].firstToken > token);
  return after > 0 && mentions[after - 1].lastToken >= token;
}

/** As in "y/o", "con't", "e.g." and "van der Berg". */
function isPartOfMore({ flags, hashes }: Tokens, at: number): boolean {
  if (!(flags[at] & SPACED) && !ENCLOSING.has(hashes[at - 1])) return true;
  if (JOINING.has(hashes[at + 1]) || hashes[at + 1] === PERIOD) return true;
  const isParticle = (flags[at + 1] & (WORD | CAPITALISED)) === WORD;
  return isTitleCase(flags[isParticle ? at + 2 : at + 1]);
}

/** As in "Dr. Sangre" and "Ana Cabeza". */
function isSurname({ flags, hashes }: Tokens, at: number, first: number): boolean {
  const before = hashes[at - 1] === PERIOD ? at - 2 : at - 1;
  return before >= first && isTitleCase(flags[at]) && isTitleCase(flags[before]);
}

/** What the words from `first` to `last` say of their language. `run` is the most weight that no English word divides. */
function weigh(tagged: TaggedNote, first: number, last: number, hasAccents: boolean) {
  const { tokens } = tagged;
  const { flags } = tokens;
  const score = { english: 0, run: 0, isListed: false, mayBeEnglish: false };
  let run = 0;
  for (let at = first; at <= last; at++) {
    const flag = flags[at];
    if (!(flag & WORD)) continue;
    const phrase = WORDS.longestAt(tokens, at, last + 1);
    const kind = phrase?.values[0];
    if (kind === "english") {
      score.english++;
      run = 0;
    } else if (kind === "mostly english") {
      score.mayBeEnglish = true;
    } else if (kind === "sure" && !isSurname(tokens, at, first)) {
      run += WEIGHTS.sure;
      score.isListed = true;
    } else if (kind === "likely" || kind === "weak") {
      // "LA", "SEM" and "PAS" are short forms, but not so the first word of "SIN NSTEMI".
      const isWord =
        flag & UPPER_CASE
          ? kind === "likely" && at === first && isInTerm(tagged, at + 1)
          : !(flag & CAPITALISED) || at === first || tokens.hashes[at - 1] === COLON;
      if (isWord && !isPartOfMore(tokens, at)) run += WEIGHTS[kind];
    } else if (!kind && hasAccents) {
      const word = tokenText(tokens, at);
      if (OTHER_SCRIPT.test(word)) run += WEIGHTS.sure;
      else if (!(flag & CAPITALISED) && /[\u00df-\u024f\u1e00-\u1eff]/.test(word)) run += WEIGHTS.weak;
    }
    if (run > score.run) score.run = run;
    if (phrase) at = phrase.lastToken;
  }
  return score;
}

/** The weight of the words that are in no table and no term, by their spelling. */
function weighSpelling(tagged: TaggedNote, { firstToken, lastToken }: Sentence): number {
  const { tokens } = tagged;
  let [weight, strange, familiar] = [0, 0, 0];
  const unlisted: number[] = [];
  for (let at = firstToken; at <= lastToken; at++) {
    const isPlain = (tokens.flags[at] & (WORD | CAPITALISED | SPACED)) === (WORD | SPACED);
    if (isPlain && tokens.ends[at] - tokens.starts[at] > 3 && !WORDS.longestAt(tokens, at)) unlisted.push(at);
  }
  for (const at of unlisted) {
    const word = tokenText(tokens, at);
    if (FOREIGN_ENDING.test(word)) weight += WEIGHTS.weak;
    if (unlisted.length < FEWEST_STRANGE_WORDS) continue;
    if (ENGLISH_LOOKING.test(word) || isInTerm(tagged, at)) familiar++;
    else strange++;
  }
  return strange >= FEWEST_STRANGE_WORDS && strange > 2 * familiar ? WEIGHTS.sure : weight;
}

/** The quotations and brackets of an English sentence, and what lies between them, that are foreign. */
function foreignParts(tagged: TaggedNote, { firstToken, lastToken }: Sentence, hasAccents: boolean): Span[] {
  const { starts, ends, hashes } = tagged.tokens;
  const parts: Span[] = [];
  for (let first = firstToken, at = first; at <= lastToken + 1; at++) {
    if (at <= lastToken && !ENCLOSING.has(hashes[at])) continue;
    const { english, run, isListed } = weigh(tagged, first, at - 1, hasAccents);
    const part = { start: starts[first], end: ends[at - 1] };
    // A name in its own script, after a label or in brackets.
    const body = first + hashes.subarray(first, at).lastIndexOf(COLON) + 1;
    const isName = () =>
      !isListed &&
      at - body <= LONGEST_NAME &&
      !/\p{sc=Han}{5}/u.test(tokenText(tagged.tokens, first, at - 1)) &&
      !hashes.subarray(first, at).some((_, offset) => isInTerm(tagged, first + offset));
    if (run >= (english > 0 ? ENOUGH.amongEnglish : ENOUGH.alone) && !isName()) parts.push(part);
    first = at + 1;
  }
  return parts;
}

/** One look at each token clears nearly every English sentence. */
function mayBeForeign(tagged: TaggedNote, sentence: Sentence): boolean {
  const { hashes } = tagged.tokens;
  let [weight, hasEnglish] = [0, false];
  for (let at = sentence.firstToken; at <= sentence.lastToken; at++) {
    const hash = hashes[at];
    if (MAY_WEIGH[hash & 0xffff]) weight += MOST_WEIGHT.get(hash) ?? 0;
    hasEnglish ||= ENGLISH[hash & 0xfff] === hash;
  }
  return weight + (hasEnglish ? 0 : weighSpelling(tagged, sentence)) >= ENOUGH.alone;
}

/** A sentence's language, where its own words show it, and the foreign parts of an English one. */
function judge(tagged: TaggedNote, sentence: Sentence, hasAccents: boolean): { language?: Language; parts: Span[] } {
  const { english, run, mayBeEnglish } = weigh(tagged, sentence.firstToken, sentence.lastToken, hasAccents);
  if (english > 0) {
    const parts = run >= ENOUGH.alone ? foreignParts(tagged, sentence, hasAccents) : [];
    return { language: run > 2 * ENOUGH.amongEnglish * english ? "foreign" : "english", parts };
  }
  if (run + weighSpelling(tagged, sentence) >= ENOUGH.alone) return { language: "foreign", parts: [] };
  return { language: mayBeEnglish && run === 0 ? "english" : undefined, parts: [] };
}

/** The passages that are not in English, in order, or undefined if there are none. */
export function findForeignText(tagged: TaggedNote): Span[] | undefined {
  const { note, tokens, sentences } = tagged;
  const hasAccents = Buffer.byteLength(note.text) > note.text.length && NOT_ASCII.test(note.text);
  function holdsForeign(sentence: Sentence): boolean {
    if (!hasAccents && !mayBeForeign(tagged, sentence)) return false;
    const { language, parts } = judge(tagged, sentence, hasAccents);
    return language === "foreign" || parts.length > 0;
  }
  if (!sentences.some(holdsForeign)) return undefined;
  const judged = sentences.map((sentence) => judge(tagged, sentence, hasAccents));
  const languages = judged.map(({ language }) => language);

  // "NSTEMI." is in the language of the text around it.
  const count = (wanted: Language) => languages.filter((language) => language === wanted).length;
  const [isMostlyForeign, hasEnglish] = [count("foreign") > count("english"), count("english") > 0];
  const spans: Span[] = [];
  let followsForeign = false;
  let isInPassage = false;
  let ahead = 0;
  for (const [index, sentence] of sentences.entries()) {
    while (ahead < sentences.length && (ahead < index || !languages[ahead])) ahead++;
    const isNewParagraph =
      tokens.flags[sentence.firstToken] & PARAGRAPH_START && tokens.hashes[sentence.firstToken - 1] !== COLON;
    const resumes = ahead < sentences.length ? languages[ahead] === "foreign" : isMostlyForeign;
    if (languages[index]) isInPassage = followsForeign = languages[index] === "foreign";
    else isInPassage = !hasEnglish || (isInPassage && !isNewParagraph) || (followsForeign && resumes);
    spans.push(...(isInPassage ? [{ start: sentence.start, end: sentence.end }] : judged[index].parts));
  }
  return spans;
}

import { firstWhere } from "../text/first-where.js";
import { readPhrases } from "../text/load-phrase-table.js";
import { APOSTROPHE, COLON, COMMA, HYPHEN, PERIOD, SLASH } from "../text/marks.js";
import { PhraseTable, wordSet } from "../text/phrase-table.js";
import type { Sentence } from "../text/sentence.js";
import type { Span } from "../text/span.js";
import {
  CAPITALISED,
  isTitleCase,
  NUMBER,
  PARAGRAPH_START,
  SPACED,
  scanTokens,
  tokenText,
  UPPER_CASE,
  WORD,
} from "../text/tokenize.js";
import type { TaggedNote } from "./mention.js";

type Language = "english" | "foreign";
type Kind = "english" | "mostly english" | "shared" | "sure" | "likely" | "weak";

const WEIGHTS = { sure: 3, likely: 2, weak: 1 };
/** The weights at which text is foreign: with no English word in it, among English words, and with the sentences after it. */
const ENOUGH = { alone: 2, amongEnglish: 3, toSpread: 3 };
/** A language that the table lacks shows as this many words, with no comma between, that are neither English nor terms. */
const FEWEST_STRANGE_WORDS = 4;
const LONGEST_SHORT_FORM = 4;
const LONGEST_NAME = 3;

const ENCLOSING = wordSet('" ( ) [ ] « » „');
const JOINING = new Set([APOSTROPHE, HYPHEN, SLASH]);
const ACCENTED = /[\u00df-\u024f\u1e00-\u1eff]/;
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

function isInTerm({ mentions }: TaggedNote, token: number): boolean {
  const after = firstWhere(mentions.length, (at) => mentions[at].firstToken > token);
  return after > 0 && mentions[after - 1].lastToken >= token;
}

function mayBeName(tagged: TaggedNote, at: number): boolean {
  if (!isTitleCase(tagged.tokens.flags[at]) || isInTerm(tagged, at)) return false;
  const kind = WORDS.longestAt(tagged.tokens, at)?.values[0];
  return kind !== "sure" && kind !== "shared";
}

/** As in "y/o", "con't", "e.g." and "van der Berg". */
function isPartOfMore(tagged: TaggedNote, at: number, next: number): boolean {
  const { flags, hashes } = tagged.tokens;
  if (!(flags[at] & SPACED) && !ENCLOSING.has(hashes[at - 1])) return true;
  if (JOINING.has(hashes[next]) || hashes[next] === PERIOD) return true;
  const isParticle = (flags[next] & (WORD | CAPITALISED)) === WORD;
  return mayBeName(tagged, isParticle ? next + 1 : next);
}

/** As in "Dr. Sangre", "Mai, Linh" and "lives in Sangre de Cristo". */
function isInName(tagged: TaggedNote, at: number, first: number, followsEnglish: boolean): boolean {
  const { flags, hashes } = tagged.tokens;
  if (!isTitleCase(flags[at])) return false;
  const before = hashes[at - 1] === PERIOD ? at - 2 : at - 1;
  if (before >= first && (isTitleCase(flags[before]) || (followsEnglish && flags[at - 1] & WORD))) return true;
  return hashes[at + 1] === COMMA && mayBeName(tagged, at + 2);
}

/** What a listed word weighs where it stands. "OCH", "LA" and "sem 2/6" are short forms, but not so "SIN NSTEMI". */
function weighWord(
  tagged: TaggedNote,
  at: number,
  next: number,
  first: number,
  last: number,
  kind: keyof typeof WEIGHTS,
): number {
  const { flags, starts, ends } = tagged.tokens;
  const isUpper = flags[at] & UPPER_CASE;
  const opens = at === first || !(flags[at - 1] & WORD);
  const governsTerm = next <= last && isInTerm(tagged, next);
  const isShortForm =
    isUpper &&
    next === at + 1 &&
    ends[at] - starts[at] <= LONGEST_SHORT_FORM &&
    !governsTerm &&
    flags.subarray(first, last + 1).some((flag) => (flag & (WORD | UPPER_CASE)) === WORD);
  if (isShortForm) return 0;
  if (kind === "sure") return WEIGHTS.sure;
  if (isPartOfMore(tagged, at, next) || (isTitleCase(flags[at]) && !opens)) return 0;
  if (kind === "weak") return isUpper ? 0 : WEIGHTS.weak;
  return !governsTerm && (isUpper || (flags[at - 1] | flags[next]) & NUMBER) ? WEIGHTS.weak : WEIGHTS.likely;
}

/** A word with an accent may be a name or an eponym. As a label it is seldom either, and "Tía:" is no TIA. */
function weighAccented(tagged: TaggedNote, at: number, first: number): number {
  const { flags, hashes, starts, ends } = tagged.tokens;
  const isTerm = isInTerm(tagged, at);
  const isLabel = at === first && hashes[at + 1] === COLON;
  if (isLabel && (!isTerm || ends[at] - starts[at] <= LONGEST_SHORT_FORM)) return WEIGHTS.likely;
  return flags[at] & CAPITALISED || isTerm ? 0 : WEIGHTS.weak;
}

/** What the words from `first` to `last` say of their language. `run` is the most weight that no English word divides. */
function weigh(tagged: TaggedNote, first: number, last: number, hasAccents: boolean) {
  const { tokens } = tagged;
  const { flags, hashes } = tokens;
  const score = { english: 0, run: 0, isListed: false, mostlyEnglish: 0 };
  const counted: number[] = [];
  let run = 0;
  for (let at = first; at <= last; at++) {
    const flag = flags[at];
    if (!(flag & WORD)) continue;
    const phrase = WORDS.longestAt(tokens, at, last + 1);
    const kind = phrase?.values[0];
    if (kind === "english") {
      score.english++;
      run = counted.length = 0;
    } else if (kind === "mostly english") {
      // In capitals these are short forms: "HER-2", "OR".
      if (!(flag & UPPER_CASE)) score.mostlyEnglish++;
    } else if (kind && kind !== "shared") {
      // A short form may come twice, as in "DM x 10 y, CKD x 5 y".
      if (counted.includes(hashes[at]) || isInName(tagged, at, first, score.english + score.mostlyEnglish > 0))
        continue;
      const weight = weighWord(tagged, at, phrase.lastToken + 1, first, last, kind);
      if (weight === WEIGHTS.weak) counted.push(hashes[at]);
      score.isListed ||= weight === WEIGHTS.sure;
      run += weight;
    } else if (!kind && hasAccents) {
      const word = tokenText(tokens, at);
      if (OTHER_SCRIPT.test(word)) run += WEIGHTS.sure;
      else if (ACCENTED.test(word)) run += weighAccented(tagged, at, first);
    }
    if (run > score.run) score.run = run;
    if (phrase) at = phrase.lastToken;
  }
  return score;
}

/** The weight of the words that are in no table and no term, by their spelling. */
function weighSpelling(tagged: TaggedNote, { firstToken, lastToken }: Sentence): number {
  const { tokens } = tagged;
  let [weight, strange, most, familiar] = [0, 0, 0, 0];
  const unlisted: number[] = [];
  for (let at = firstToken; at <= lastToken; at++) {
    const isPlain = (tokens.flags[at] & (WORD | CAPITALISED | SPACED)) === (WORD | SPACED);
    if (isPlain && tokens.ends[at] - tokens.starts[at] > 3 && !WORDS.longestAt(tokens, at)) unlisted.push(at);
  }
  for (const [index, at] of unlisted.entries()) {
    const word = tokenText(tokens, at);
    if (FOREIGN_ENDING.test(word)) weight += WEIGHTS.weak;
    if (unlisted.length < FEWEST_STRANGE_WORDS) continue;
    // A list of bones, germs or brands is as strange as any language.
    if (tokens.hashes.subarray(unlisted[index - 1] ?? at, at).includes(COMMA)) strange = 0;
    if (ENGLISH_LOOKING.test(word) || isInTerm(tagged, at)) familiar++;
    else most = Math.max(most, ++strange);
  }
  return most >= FEWEST_STRANGE_WORDS && most > 2 * familiar ? Math.max(weight, WEIGHTS.likely) : weight;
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

/** A sentence's language, if its own words show it beyond doubt, and the parts of it that are foreign. */
function detectLanguage(
  tagged: TaggedNote,
  sentence: Sentence,
  hasAccents: boolean,
): { language?: Language; parts: Span[] } {
  const { english, run, mostlyEnglish } = weigh(tagged, sentence.firstToken, sentence.lastToken, hasAccents);
  if (english > 0) {
    const parts = run >= ENOUGH.alone ? foreignParts(tagged, sentence, hasAccents) : [];
    return { language: run > 2 * ENOUGH.amongEnglish * english ? "foreign" : "english", parts };
  }
  const weight = run + weighSpelling(tagged, sentence);
  if (weight >= ENOUGH.toSpread) return { language: "foreign", parts: [] };
  if (weight >= ENOUGH.alone) return { parts: [{ start: sentence.start, end: sentence.end }] };
  return { language: mostlyEnglish > 0 && run === 0 ? "english" : undefined, parts: [] };
}

/** Whether a sentence has more signs of English than of other languages. Unlisted foreign words are no sign of either. */
export function showsEnglish(tagged: TaggedNote, { firstToken, lastToken }: Sentence): boolean {
  const { english, mostlyEnglish, run } = weigh(tagged, firstToken, lastToken, true);
  return english + mostlyEnglish > run;
}

/** The passages that are not in English, in order, or undefined if there are none. */
export function findForeignText(tagged: TaggedNote): Span[] | undefined {
  const { note, tokens, sentences } = tagged;
  const hasAccents = Buffer.byteLength(note.text) > note.text.length && NOT_ASCII.test(note.text);
  function holdsForeign(sentence: Sentence): boolean {
    if (!hasAccents && !mayBeForeign(tagged, sentence)) return false;
    const { language, parts } = detectLanguage(tagged, sentence, hasAccents);
    return language === "foreign" || parts.length > 0;
  }
  if (!sentences.some(holdsForeign)) return undefined;
  const detected = sentences.map((sentence) => detectLanguage(tagged, sentence, hasAccents));
  const languages = detected.map(({ language }) => language);

  // "NSTEMI." is in the language of the text around it.
  const count = (wanted: Language) => languages.filter((language) => language === wanted).length;
  const isMostlyForeign = count("foreign") > count("english");
  const isAllForeign = isMostlyForeign && count("english") === 0;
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
    else isInPassage = isAllForeign || (isInPassage && !isNewParagraph) || (followsForeign && resumes);
    spans.push(...(isInPassage ? [{ start: sentence.start, end: sentence.end }] : detected[index].parts));
  }
  return spans;
}

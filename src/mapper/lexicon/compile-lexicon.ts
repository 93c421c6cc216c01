import type { Ontology, Term } from "../../ontology/ontology.js";
import { NumberList } from "../../ontology/store/multimap.js";
import { groupBy } from "../../platform/collections.js";
import { foldedText, scanTokens } from "../../text/tokenize.js";
import {
  allocateLexicon,
  EMPTY_HIGH,
  EMPTY_LOW,
  ENTRY_SIZE,
  extendHigh,
  extendLow,
  FORM,
  filterBits,
  hasSameKey,
  KNOWN_WORD,
  keyOfText,
  LAST_WORD,
  type Lexicon,
  MAX_TERM_WORDS,
  MIN_RESPELLED_LENGTH,
  SPELLING_SHIFT,
  TERM,
  TERM_START,
} from "./lexicon.js";
import { normaliseWord, TERM_FORMS } from "./word-rules.js";
import { createWordReader, spellingOf } from "./words.js";

const MAX_FILTER_LENGTH = 2 ** 24;

function powerOfTwoFrom(size: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(size, 2)));
}

/** Brings the entries of each key in a bucket together, keeping their order. */
function groupByKey(entries: Int32Array, start: number, end: number): void {
  for (let at = start + 2 * ENTRY_SIZE; at < end; at += ENTRY_SIZE) {
    let twin = at - ENTRY_SIZE;
    while (twin >= start && !hasSameKey(entries, twin, at)) twin -= ENTRY_SIZE;
    if (twin < start) continue;
    for (let moved = at + ENTRY_SIZE - 1; moved >= twin + 2 * ENTRY_SIZE; moved--) {
      const value = entries[moved];
      entries[moved] = entries[moved - ENTRY_SIZE];
      entries[moved - ENTRY_SIZE] = value;
    }
  }
}

/** Lays out entries by a counting sort. `marks` holds pairs: the high half of a key, and its filter bits. */
function packLexicon(entryList: NumberList, marks: NumberList, spellings: Uint8Array): Lexicon {
  const bucketCount = powerOfTwoFrom(entryList.length / ENTRY_SIZE / 4);
  const lexicon = allocateLexicon({
    filter: Math.min(powerOfTwoFrom(marks.length / 4), MAX_FILTER_LENGTH),
    buckets: bucketCount + 1,
    entries: entryList.length,
    spellings: spellings.length,
  });
  const { filter, buckets, entries } = lexicon;
  lexicon.spellings.set(spellings);
  for (const chunk of marks.chunks()) {
    for (let at = 0; at < chunk.length; at += 2) filter[chunk[at] & (filter.length - 1)] |= chunk[at + 1];
  }
  const chunks = entryList.chunks();
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ENTRY_SIZE) buckets[(chunk[at] & (bucketCount - 1)) + 1] += ENTRY_SIZE;
  }
  for (let bucket = 0; bucket < bucketCount; bucket++) buckets[bucket + 1] += buckets[bucket];
  const free = Int32Array.from(buckets);
  for (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ENTRY_SIZE) {
      const bucket = chunk[at] & (bucketCount - 1);
      for (let field = 0; field < ENTRY_SIZE; field++) entries[free[bucket]++] = chunk[at + field];
    }
  }
  for (let bucket = 0; bucket < bucketCount; bucket++) groupByKey(entries, buckets[bucket], buckets[bucket + 1]);
  return lexicon;
}

const ADJECTIVES = Object.fromEntries(TERM_FORMS.entries("adjective"));
const KINDS_OF_DISEASE = TERM_FORMS.phrases("like disease");
const { anyOf } = TERM_FORMS;
const NO_ORGAN = new RegExp(`^${anyOf("no organ")}`, "i");
const ORGAN_DISEASE = new RegExp(`^(?!${anyOf("no organ")})(\\S+) ${anyOf("disease")}s?$`, "i");
const NO_MODIFIER = new RegExp(`, ${anyOf("no modifier")}\\b`, "i");
const NOUN_ENDING = new RegExp(`(?<=^[a-z]{2,})${anyOf("adjective")}$`, "i");

/** A term in the order in which people write it: a catalogue's "Pain, Chest" is "Chest Pain". */
function naturalOrder({ text, curated }: Term): string {
  if (curated || !text.includes(", ")) return text;
  const [head, ...rest] = text.split(", ");
  if (rest.length > 2 || NO_MODIFIER.test(text)) return text;
  return [...rest.reverse(), head].join(" ");
}

/** Other ways to say a term: "hypertensive", "renal damage" for renal disease, "valproate" for valproic acid. */
function derivedForms(text: string): string[] {
  if (text.includes(" ")) {
    if (/^\S{3,}ic acid$/i.test(text)) return [text.replace(/ic acid$/i, "ate")];
    const organ = ORGAN_DISEASE.exec(text)?.[1];
    return organ ? KINDS_OF_DISEASE.map((kind) => `${organ} ${kind}`) : [];
  }
  const adjective = text.replace(NOUN_ENDING, (ending) => ADJECTIVES[ending.toLowerCase()]);
  return adjective === text ? [] : [adjective];
}

const OTHER_HEADS = groupBy(TERM_FORMS.entries("head"), ([, head]) => head);

/** A curated term with another last word: "ovarian malignant neoplasm" for ovarian cancer. */
function withOtherHeads(text: string): string[] {
  const end = text.lastIndexOf(" ") + 1;
  const heads = end > 0 ? OTHER_HEADS.get(text.slice(end)) : undefined;
  return heads && !NO_ORGAN.test(text) ? heads.map(([head]) => text.slice(0, end) + head) : [];
}

// Releases seldom mark their abbreviations, so they are known by their shape: "ALL", "HbA1c", "Ca".
const SHORT_FORM = /^(?:\S{1,2}|(?=\S{3,6}$)[^A-Z]*[A-Z][^A-Z]*[A-Z]\S*)$/;

function formOf({ text, kind, curated }: Term): number {
  const form = (curated ? FORM.curated : 0) | (kind === "synonym" ? 0 : FORM[kind]);
  if (kind !== "abbreviation" && (text.length > 6 || kind === "brand" || !SHORT_FORM.test(text))) return form;
  return form | FORM.abbreviation | (text === text.toUpperCase() ? FORM.capitals : 0);
}

/** Compiles every term of an ontology, in one pass over them. */
export function compileLexicon(ontology: Pick<Ontology, "terms">): Lexicon {
  const entries = new NumberList();
  const marks = new NumberList();
  const spellings = new Set<string>();
  // Terms share their first words, and the rows of a concept repeat its terms. This skips most repeats.
  const recent = new Int32Array(2 ** 17);

  function isRepeat(high: number, rest: number): boolean {
    const slot = (high & (recent.length / 2 - 1)) * 2;
    if (recent[slot] === high && recent[slot + 1] === rest) return true;
    recent[slot] = high;
    recent[slot + 1] = rest;
    return false;
  }

  function mark(high: number, low: number, kind: number): void {
    const bits = filterBits(low, kind);
    if (isRepeat(high, bits)) return;
    marks.push(high);
    marks.push(bits);
  }

  function markKnown(word: string): undefined {
    if (word.length < MIN_RESPELLED_LENGTH - 1) return;
    const { high, low } = keyOfText(word);
    mark(high, low, KNOWN_WORD);
  }

  const readWords = createWordReader({ respell: markKnown });

  function add(text: string, row: number, form: number): void {
    const tokens = scanTokens(text);
    const words = readWords(tokens, 0, tokens.count - 1);
    if (words.count === 0 || words.count > MAX_TERM_WORDS) return;
    let high = EMPTY_HIGH;
    let low = EMPTY_LOW;
    for (let word = 0; word < words.count; word++) {
      if (word > 0) mark(high, low, TERM_START);
      high = extendHigh(high, words.highs[word]);
      low = extendLow(low, words.lows[word]);
    }
    const spelled = form | (spellingOf(tokens, words, 0, words.count - 1) << SPELLING_SHIFT);
    if (isRepeat(high ^ Math.imul(row + 1, 0x9e3779b1), low ^ spelled)) return;
    mark(high, low, TERM);
    if (words.count > 1) mark(words.highs[words.count - 1], words.lows[words.count - 1], LAST_WORD);
    entries.push(high);
    entries.push(low);
    entries.push(row);
    entries.push(spelled);
    if ((form & (FORM.curated | FORM.abbreviation | FORM.derived)) !== FORM.curated) return;
    for (let token = 0; token < tokens.count; token++) {
      if (tokens.ends[token] - tokens.starts[token] >= MIN_RESPELLED_LENGTH) spellings.add(foldedText(tokens, token));
    }
  }

  for (const term of ontology.terms()) {
    const form = formOf(term);
    const text = naturalOrder(term);
    add(text, term.row, form);
    for (const derived of derivedForms(text)) add(derived, term.row, form | FORM.derived);
    if (term.curated) for (const derived of withOtherHeads(text)) add(derived, term.row, form | FORM.derived);
  }
  return packLexicon(entries, marks, Buffer.from([...new Set([...spellings].map(normaliseWord))].join("\n")));
}

import { closeSync, fstatSync, openSync, readFileSync, readSync, writeFileSync } from "node:fs";
import { RefusedError } from "../../platform/errors.js";
import { rulesPath } from "../../text/load-phrase-table.js";
import { LEXICON_TABLES } from "./word-rules.js";

/**
 * Every term's 64-bit key, in one buffer that threads share. No text is kept: among ten million terms, a phrase that
 * is none of them has about one chance in a million million of sharing a key.
 */
export interface Lexicon {
  buffer: SharedArrayBuffer;
  /** A Bloom filter, with all of a key's marks in one element, so that most look-ups end after one read. */
  filter: Int32Array;
  /** Where each bucket of `entries` starts, and one more for the end. */
  buckets: Int32Array;
  /** `ENTRY_SIZE` numbers each. */
  entries: Int32Array;
  /** The curated words that a misspelling may stand for, in UTF-8, one a line. */
  spellings: Uint8Array;
}

const ENTRY_HIGH = 0;
const ENTRY_LOW = 1;
export const ENTRY_ROW = 2;
export const ENTRY_FORM = 3;
export const ENTRY_SIZE = 4;

/** Bits of an entry's form. Those from `SPELLING_SHIFT` up are its `spellingOf`. */
export const FORM = { curated: 1, name: 2, abbreviation: 4, brand: 8, derived: 16, capitals: 32 } as const;
export const SPELLING_SHIFT = 8;

/** What the filter may know of a key: it is a term, the start of a longer one, a word used in one, or its last word. */
export const TERM = 0;
export const TERM_START = 6;
export const KNOWN_WORD = 12;
export const LAST_WORD = 17;

/** Longer terms are left out, which bounds the work at each word of a note. */
export const MAX_TERM_WORDS = 24;

/** A shorter word is too often one letter from another real word. */
export const MIN_RESPELLED_LENGTH = 7;

/** Raise this when the layout changes, or the code that makes keys and entries. */
const LAYOUT_VERSION = 7;
const MAGIC = 0x584c5343;
const HEADER_SIZE = 6;

export function filterBits(low: number, mark: number): number {
  return (1 << (low >>> mark)) | (1 << (low >>> (mark + 5))) | (1 << (low >>> (mark + 10)));
}

/** True for every key that was given the mark, and for about one other in a hundred. */
export function mayHave({ filter }: Lexicon, high: number, low: number, mark: number): boolean {
  const bits = filterBits(low, mark);
  return (filter[high & (filter.length - 1)] & bits) === bits;
}

/** The position in `entries` of a key's first entry, or -1. Its others follow at once. */
export function findEntry(lexicon: Lexicon, high: number, low: number): number {
  if (!mayHave(lexicon, high, low, TERM)) return -1;
  const { buckets, entries } = lexicon;
  const bucket = high & (buckets.length - 2);
  for (let at = buckets[bucket]; at < buckets[bucket + 1]; at += ENTRY_SIZE) {
    if (entries[at + ENTRY_HIGH] === high && entries[at + ENTRY_LOW] === low) return at;
  }
  return -1;
}

export function hasSameKey(entries: Int32Array, a: number, b: number): boolean {
  return entries[a + ENTRY_HIGH] === entries[b + ENTRY_HIGH] && entries[a + ENTRY_LOW] === entries[b + ENTRY_LOW];
}

export function allocateLexicon(lengths: Record<Exclude<keyof Lexicon, "buffer">, number>): Lexicon {
  const { filter, buckets, entries, spellings } = lengths;
  const buffer = new SharedArrayBuffer((HEADER_SIZE + filter + buckets + entries) * 4 + spellings);
  new Int32Array(buffer, 0, HEADER_SIZE).set([MAGIC, LAYOUT_VERSION, filter, buckets, entries, spellings]);
  return viewLexicon(buffer);
}

function viewLexicon(buffer: SharedArrayBuffer): Lexicon {
  const header = new Int32Array(buffer, 0, Math.min(HEADER_SIZE, Math.floor(buffer.byteLength / 4)));
  const [magic, version, filter, buckets, entries, spellings] = header;
  const numbersEnd = (HEADER_SIZE + filter + buckets + entries) * 4;
  if (magic !== MAGIC || version !== LAYOUT_VERSION || numbersEnd + spellings !== buffer.byteLength) {
    throw new RefusedError("The index's lexicon file is damaged or of another version. Delete it to have it rebuilt.");
  }
  return {
    buffer,
    filter: new Int32Array(buffer, HEADER_SIZE * 4, filter),
    buckets: new Int32Array(buffer, (HEADER_SIZE + filter) * 4, buckets),
    entries: new Int32Array(buffer, (HEADER_SIZE + filter + buckets) * 4, entries),
    spellings: new Uint8Array(buffer, numbersEnd),
  };
}

/** A 64-bit hash of a word or a run of words, as two independent halves. */
export interface Key {
  high: number;
  low: number;
}

export const EMPTY_HIGH = 0x2545f491;
export const EMPTY_LOW = 0x6c8e9cf5;

export function extendHigh(high: number, value: number): number {
  const mixed = Math.imul(high ^ value, 0x85ebca6b);
  return mixed ^ (mixed >>> 15);
}

export function extendLow(low: number, value: number): number {
  const mixed = Math.imul(low + value, 0xc2b2ae35);
  return mixed ^ (mixed >>> 16);
}

export function keyOfText(text: string): Key {
  let high = text.length;
  let low = text.length;
  for (let at = 0; at < text.length; at++) {
    const code = Math.imul(text.charCodeAt(at), 0x9e3779b1);
    high = extendHigh(high, code);
    low = extendLow(low, code);
  }
  return { high, low };
}

/** Changes with the layout and with the tables that shape keys. A file written under another must be compiled again. */
export const LEXICON_VERSION =
  LAYOUT_VERSION * 2 ** 32 +
  (keyOfText(LEXICON_TABLES.map((name) => readFileSync(rulesPath(name), "utf8")).join()).high >>> 0);

export function writeLexicon(lexicon: Lexicon, path: string): void {
  writeFileSync(path, new Uint8Array(lexicon.buffer));
}

export function readLexicon(path: string): Lexicon {
  const file = openSync(path, "r");
  try {
    const bytes = new Uint8Array(new SharedArrayBuffer(fstatSync(file).size));
    for (let filled = 0, read = 1; read > 0; filled += read) {
      read = readSync(file, bytes, filled, bytes.length - filled, filled);
    }
    return viewLexicon(bytes.buffer);
  } finally {
    closeSync(file);
  }
}

import { firstWhere } from "./first-where.js";
import { type Markup, OPENS_MARKUP, readMarkup, writesLineBreaks } from "./markup.js";
import type { Span, TokenSpan } from "./span.js";

/** Bits of `Tokens.flags`. A token that is neither a word nor a number is one punctuation mark or symbol. */
export const WORD = 1;
export const NUMBER = 2;
/** The first letter is a capital. */
export const CAPITALISED = 4;
/** No letter is lower case. */
export const UPPER_CASE = 8;
/** White space, or the start of the text, comes before. */
export const SPACED = 16;
/** A line break, or the start of the text, comes before. */
export const LINE_START = 32;
/** An empty line comes before. */
export const PARAGRAPH_START = 64;
/** A tab or two or more spaces come before, on the same line. With `LINE_START`, they stand for a lost line break. */
export const WIDE_GAP = 128;

/** Of a token's flags: "Boston", but not "boston" or "BOSTON". */
export const isTitleCase = (flag: number): boolean => (flag & (CAPITALISED | UPPER_CASE)) === CAPITALISED;

/** Parallel arrays, so that no token is an object. Letters and digits are apart: "HbA1c" is three tokens. */
export interface Tokens {
  text: string;
  count: number;
  starts: Int32Array;
  ends: Int32Array;
  /** Of the token without case or accents. A punctuation mark's is its plain form's character code. */
  hashes: Int32Array;
  /** A second, independent hash. With `hashes` it tells apart any two of millions of words. */
  checks: Int32Array;
  flags: Uint8Array;
}

const UNSEEN = 0;
const SPACE = 1;
const BREAK = 2;
const MARK = 3;
const MARK_OR_MARKUP = 4;
const DIGIT = 5;
const LOWER = 6;
const UPPER = 7;
const ACCENT = 8;

const LOOK_ALIKES: Record<string, string> = { "-": "‐‑‒–—−", "'": "‘’ʼ", '"': "“”", "/": "⁄", "≥": "⩾", "≤": "⩽" };

const classes = new Uint8Array(0x10000);
const folded = new Uint16Array(0x10000);

function classify(code: number): number {
  const character = String.fromCharCode(code);
  const plain = Object.keys(LOOK_ALIKES).find((key) => LOOK_ALIKES[key].includes(character));
  let kind = MARK;
  if (plain) kind = MARK;
  else if (OPENS_MARKUP.includes(character)) kind = MARK_OR_MARKUP;
  else if (/[\n\r\f\v\u0085\u2028\u2029]/.test(character)) kind = BREAK;
  else if (/[\s\u200b]/.test(character)) kind = SPACE;
  else if (/[0-9]/.test(character)) kind = DIGIT;
  else if (/\p{Lu}/u.test(character)) kind = UPPER;
  else if (/\p{L}/u.test(character)) kind = LOWER;
  else if (/[\p{M}\u00ad]/u.test(character)) kind = ACCENT;
  folded[code] = (plain ?? (kind >= LOWER ? character.normalize("NFKD").toLowerCase() : character)).charCodeAt(0);
  classes[code] = kind;
  return kind;
}

function classOf(code: number): number {
  const kind = classes[code];
  return kind === UNSEEN ? classify(code) : kind;
}

function continuesNumber(codes: Uint16Array, at: number): boolean {
  if (codes[at] !== 46 && codes[at] !== 44) return false;
  let digits = 0;
  while (digits < 4 && classOf(codes[at + digits + 1]) === DIGIT) digits++;
  return codes[at] === 46 ? digits > 0 : digits === 3;
}

/** The flags of a gap between tokens, once some markup is added to it. */
function widen(gap: number, kind: Markup["kind"]): number {
  if (kind === "line") return gap | (gap & LINE_START ? PARAGRAPH_START : SPACED | LINE_START);
  if (kind === "block") return gap | SPACED | LINE_START;
  if (kind === "cell" || (kind === "space" && gap & SPACED)) return gap | SPACED | WIDE_GAP;
  return kind === "space" ? gap | SPACED : gap;
}

const IS_BIG_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 0;
const HASH_SEED = 0x811c9dc5 | 0;
const HASH_PRIME = 0x01000193;

function nextCheck(check: number, code: number): number {
  return Math.imul(((check << 13) | (check >>> 19)) + code, 0x9e3779b1);
}

function allocate(size: number): Tokens {
  const buffer = new ArrayBuffer(size * 17);
  return {
    text: "",
    count: 0,
    starts: new Int32Array(buffer, 0, size),
    ends: new Int32Array(buffer, size * 4, size),
    hashes: new Int32Array(buffer, size * 8, size),
    checks: new Int32Array(buffer, size * 12, size),
    flags: new Uint8Array(buffer, size * 16, size),
  };
}

let scratch = allocate(4096);
// A typed copy of the text, ending in a space, reads twice as fast as the string.
let copy = new Uint16Array(4097);
let copyBytes = Buffer.from(copy.buffer);

/** As `tokenize`, but allocates nothing: the arrays run past `count`, and the next call of either overwrites them. */
export function scanTokens(text: string): Tokens {
  if (scratch.starts.length < text.length) {
    scratch = allocate(text.length);
    copy = new Uint16Array(text.length + 1);
    copyBytes = Buffer.from(copy.buffer);
  }
  const written = copyBytes.write(text, "utf16le");
  if (IS_BIG_ENDIAN) copyBytes.subarray(0, written).swap16();
  const codes = copy;
  codes[text.length] = 32;
  const { starts, ends, hashes, checks, flags } = scratch;
  const length = text.length;
  let count = 0;
  let gap = SPACED | LINE_START;
  let at = 0;
  let hasWrittenBreaks: boolean | undefined;
  while (at < length) {
    let code = codes[at];
    let kind = classOf(code);
    if (kind === SPACE) {
      gap |= gap & SPACED || code === 9 ? SPACED | WIDE_GAP : SPACED;
      at++;
      continue;
    }
    if (kind === BREAK) {
      const endsCrLf = at > 0 && code === 10 && codes[at - 1] === 13;
      if (!endsCrLf) gap |= gap & LINE_START ? PARAGRAPH_START : SPACED | LINE_START;
      at++;
      continue;
    }
    starts[count] = at;
    if (kind === MARK_OR_MARKUP) {
      hasWrittenBreaks ??= writesLineBreaks(text);
      const markup = readMarkup(text, at, hasWrittenBreaks);
      if (markup?.code) {
        code = markup.code;
        classOf(code);
        at = markup.end - 1;
      } else if (markup) {
        gap = widen(gap, markup.kind);
        at = markup.end;
        continue;
      }
    }
    let hash = HASH_SEED;
    let check = 0;
    let shape = 0;
    if (kind === LOWER || kind === UPPER) {
      shape = kind === UPPER ? WORD | CAPITALISED | UPPER_CASE : WORD;
      do {
        if (kind !== ACCENT) {
          hash = Math.imul(hash ^ folded[code], HASH_PRIME);
          check = nextCheck(check, folded[code]);
        }
        if (kind === LOWER) shape &= ~UPPER_CASE;
        code = codes[++at];
        kind = classOf(code);
      } while (kind >= LOWER);
    } else if (kind === DIGIT) {
      shape = NUMBER;
      do {
        code = codes[at++];
        hash = Math.imul(hash ^ code, HASH_PRIME);
        check = nextCheck(check, code);
      } while (classOf(codes[at]) === DIGIT || continuesNumber(codes, at));
    } else {
      hash = folded[code];
      at += code >= 0xd800 && (text.codePointAt(at) ?? 0) > 0xffff ? 2 : 1;
    }
    ends[count] = at;
    hashes[count] = hash;
    checks[count] = check;
    flags[count++] = shape | (gap & LINE_START ? gap & ~WIDE_GAP : gap);
    gap = 0;
  }
  scratch.text = text;
  scratch.count = count;
  return scratch;
}

/** Splits text into words, numbers ("7.2", "12,000") and single marks. Markup such as "<br>" is white space. */
export function tokenize(text: string): Tokens {
  const { count, starts, ends, hashes, checks, flags } = scanTokens(text);
  const tokens = allocate(count);
  tokens.text = text;
  tokens.count = count;
  tokens.starts.set(starts.subarray(0, count));
  tokens.ends.set(ends.subarray(0, count));
  tokens.hashes.set(hashes.subarray(0, count));
  tokens.checks.set(checks.subarray(0, count));
  tokens.flags.set(flags.subarray(0, count));
  return tokens;
}

/** The hash that `tokenize` gives a word, number or mark. */
export function hashOf(token: string): number {
  return scanTokens(token).hashes[0];
}

export function tokenText(tokens: Tokens, first: number, last = first): string {
  return tokens.text.slice(tokens.starts[first], tokens.ends[last]);
}

/** A token as its hash sees it: without case or accents, and a mark in its plain form. */
export function foldedText(tokens: Tokens, token: number, limit = Number.POSITIVE_INFINITY): string {
  // An entity such as "&gt;" is one mark.
  if (tokens.text[tokens.starts[token]] === "&") return String.fromCharCode(tokens.hashes[token]);
  let text = "";
  for (let at = tokens.starts[token]; at < tokens.ends[token] && text.length < limit; at++) {
    const code = tokens.text.charCodeAt(at);
    if (classOf(code) !== ACCENT) text += String.fromCharCode(folded[code]);
  }
  return text;
}

/** A span with the tokens that it touches. */
export function tokenSpanOf({ count, starts, ends }: Tokens, { start, end }: Span): TokenSpan {
  const firstToken = firstWhere(count, (at) => ends[at] > start);
  const lastToken = firstWhere(count, (at) => starts[at] >= end) - 1;
  return { start, end, firstToken, lastToken };
}

export function tokenSpan({ starts, ends }: Tokens, firstToken: number, lastToken: number): TokenSpan {
  return { start: starts[firstToken], end: ends[lastToken], firstToken, lastToken };
}

/** The last token of the `length` characters that start at token `at`. */
export function tokenEnding({ starts, ends }: Tokens, at: number, length: number): number {
  let last = at;
  while (ends[last] < starts[at] + length) last++;
  return last;
}

export const covers = ({ firstToken, lastToken }: Pick<TokenSpan, "firstToken" | "lastToken">, at: number): boolean =>
  firstToken <= at && at <= lastToken;

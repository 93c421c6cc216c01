import { firstWhere } from "./first-where.js";

/** A stretch of a note in UTF-16 units, end exclusive. Only readers and writers convert to code points. */
export interface Span {
  start: number;
  end: number;
}

/** A span that starts and ends on tokens. Both indexes are inclusive. */
export interface TokenSpan extends Span {
  firstToken: number;
  lastToken: number;
}

export const byStart = (a: Span, b: Span): number => a.start - b.start;

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

const SURROGATE_PAIR = /[\ud800-\udbff][\udc00-\udfff]/g;

/** Converts between UTF-16 offsets into `text` and the code point offsets that files hold. */
export function codePointOffsets(text: string) {
  const pairs = Array.from(text.matchAll(SURROGATE_PAIR), (match) => match.index);
  const unchanged = (offset: number): number => offset;
  if (pairs.length === 0) return { toCodePoints: unchanged, toUtf16: unchanged };
  return {
    toCodePoints: (offset: number): number => offset - firstWhere(pairs.length, (pair) => pairs[pair] >= offset),
    toUtf16: (offset: number): number => offset + firstWhere(pairs.length, (pair) => pairs[pair] - pair >= offset),
  };
}

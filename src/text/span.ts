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

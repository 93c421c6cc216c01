import type { TokenSpan } from "./span.js";
import type { Tokens } from "./tokenize.js";

/** One way to read the tokens from some place up to `lastToken`. */
export interface Reading {
  role: string;
  lastToken: number;
}

/**
 * Cuts tokens into pieces that cover them all. `readAt` gives the readings that start at a token, ending with the one
 * to fall back on. The longest wins, and then the first.
 */
export function lex<Read extends Reading>(
  { starts, ends }: Tokens,
  { firstToken, lastToken }: Pick<TokenSpan, "firstToken" | "lastToken">,
  readAt: (at: number, earlier: readonly (Read & TokenSpan)[]) => [...(Read | undefined)[], Read],
): (Read & TokenSpan)[] {
  const pieces: (Read & TokenSpan)[] = [];
  for (let at = firstToken; at <= lastToken; ) {
    const best = readAt(at, pieces).reduce((a, b) => (!a || (b && b.lastToken > a.lastToken) ? b : a)) as Read &
      TokenSpan;
    best.firstToken = at;
    best.start = starts[at];
    best.end = ends[best.lastToken];
    pieces.push(best);
    at = best.lastToken + 1;
  }
  return pieces;
}

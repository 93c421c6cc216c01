import type { Span } from "../../text/span.js";
import { NUMBER, tokenize, WORD } from "../../text/tokenize.js";

/**
 * How a model's words were found in the note: as written, apart from case, spacing and punctuation ("normalised"),
 * or reordered, with words left out, or with a letter wrong ("fuzzy"). Numbers never differ.
 */
export type MatchGrade = "exact" | "normalised" | "fuzzy";

export interface GroundedSpan extends Span {
  match: MatchGrade;
}

interface Word extends Span {
  folded: string;
}

const FILLERS = new Set(["a", "an", "the", "of", "in", "to", "and", "his", "her"]);
const MOST_WORDS_LEFT_OUT = 3;
const SHORTEST_MISSPELLABLE = 6;

/** Numbers are put in <>, so that "1-2" is not "12" when words are joined, and keep a leading point: ".5" is not "5". */
export function wordsIn(text: string, { start, end }: Span = { start: 0, end: text.length }): Word[] {
  const { count, starts, ends, flags } = tokenize(text.slice(start, end));
  const words: Word[] = [];
  for (let at = 0; at < count; at++) {
    const span = { start: start + starts[at], end: start + ends[at] };
    if (flags[at] & NUMBER && /^[^\p{L}\d]?\.$/u.test(text.slice(Math.max(span.start - 2, 0), span.start)))
      span.start--;
    const written = text.slice(span.start, span.end);
    if (flags[at] & NUMBER) words.push({ ...span, folded: `<${written.replace(/^0(?=\.)|,/g, "")}>` });
    else if (flags[at] & WORD || written === "%") {
      words.push({ ...span, folded: written.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase() });
    }
  }
  return words;
}

/** The last word of the run that begins at `first` and spells `joined`, or -1. */
function lastWordSpelling(words: readonly Word[], first: number, joined: string): number {
  for (let at = first, length = 0; at < words.length && joined.startsWith(words[at].folded, length); at++) {
    length += words[at].folded.length;
    if (length === joined.length) return at;
  }
  return -1;
}

/** One letter apart at most, which keeps hypotension from hypertension and prednisone from prednisolone. */
function isAlike(a: string, b: string): boolean {
  if (a === b) return true;
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (short.length > 2 && long === `${short}s`) return true;
  if (short.length < SHORTEST_MISSPELLABLE || long.length > short.length + 1 || long.startsWith("<")) return false;
  let same = 0;
  while (short[same] === long[same]) same++;
  // A first letter may be a negation: "afebrile".
  return same > 0 && short.slice(same + (short.length === long.length ? 1 : 0)) === long.slice(same + 1);
}

/** The last word of the shortest run that begins at `first` and holds all of `wanted`, in any order, or -1. */
function lastWordCovering(words: readonly Word[], first: number, wanted: readonly string[]): number {
  const missing = [...wanted];
  const limit = Math.min(words.length, first + wanted.length + MOST_WORDS_LEFT_OUT);
  for (let at = first; at < limit; at++) {
    const found = missing.findIndex((word) => isAlike(word, words[at].folded));
    if (found >= 0) missing.splice(found, 1);
    // A number passed over may be the one that the other words belong to.
    else if (at === first || words[at].folded.startsWith("<")) break;
    if (missing.length === 0) return at;
  }
  return -1;
}

/** Each place that holds `quote`, in order, on whole words. Fuzzy places count only where there are no others. */
export function findQuote(quote: string, text: string, stretches: readonly Word[][]): GroundedSpan[] {
  const written = quote.trim();
  const quoted = wordsIn(written);
  if (quoted.length === 0) return [];
  const runs = (lastWord: (words: readonly Word[], first: number) => number) =>
    stretches.flatMap((words) =>
      words.flatMap(({ start }, first) => {
        const last = lastWord(words, first);
        return last < 0 ? [] : { start, end: words[last].end };
      }),
    );

  const joined = quoted.map(({ folded }) => folded).join("");
  const spelled = runs((words, first) => lastWordSpelling(words, first, joined)).map((span): GroundedSpan => {
    const start = span.start - quoted[0].start;
    const isExact = start >= 0 && text.startsWith(written, start);
    return isExact ? { start, end: start + written.length, match: "exact" } : { ...span, match: "normalised" };
  });
  if (spelled.length > 0) return spelled;

  const wanted = quoted.map(({ folded }) => folded).filter((word) => !FILLERS.has(word));
  return runs((words, first) => lastWordCovering(words, first, wanted))
    .filter(({ start, end }) => !/[.;] |\n\s*\n/.test(text.slice(start, end)))
    .map((span) => ({ ...span, match: "fuzzy" }));
}

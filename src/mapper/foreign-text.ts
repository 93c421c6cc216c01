import { firstWhere } from "../text/first-where.js";
import type { Span } from "../text/span.js";
import type { TaggedNote } from "./mention.js";

/** Whether any of a span is in a language other than English. */
export function isForeign({ foreign }: TaggedNote, { start, end }: Span): boolean {
  if (!foreign) return false;
  const passage = foreign[firstWhere(foreign.length, (at) => foreign[at].end > start)];
  return passage !== undefined && passage.start < end;
}

/** The note's text with its other languages blanked out, so that offsets hold. */
export function englishText({ note: { text }, foreign = [] }: TaggedNote): string {
  const pieces = foreign.map(({ start, end }, at) => text.slice(foreign[at - 1]?.end, start) + " ".repeat(end - start));
  return pieces.join("") + text.slice(foreign.at(-1)?.end);
}

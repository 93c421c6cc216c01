import { firstWhere } from "./first-where.js";
import type { TokenSpan } from "./span.js";
import type { Tokens } from "./tokenize.js";

/** The kinds of section that `ontology/rules/sections.tsv` sorts headings into. */
export const SECTION_KINDS = [
  "none",
  "complaint",
  "present illness",
  "past history",
  "surgical history",
  "family history",
  "social history",
  "medications",
  "discharge medications",
  "stopped medications",
  "allergies",
  "review of systems",
  "examination",
  "vitals",
  "labs",
  "studies",
  "diagnoses",
  "procedure",
  "course",
  "assessment",
  "instructions",
  "other",
] as const;

export type SectionKind = (typeof SECTION_KINDS)[number];

/** A sentence, list item or table row. Every token of a note is in exactly one. */
export interface Sentence extends TokenSpan {
  section: SectionKind;
  /** The index of the sentence that begins with this section's heading, or -1 before the first heading. */
  headingSentence: number;
  /** The first token after the heading, or `firstToken` where the sentence begins with none. */
  bodyToken: number;
}

/** The index of the sentence that holds an offset. */
export function sentenceAt(sentences: readonly Sentence[], offset: number): number {
  return firstWhere(sentences.length - 1, (at) => sentences[at].end > offset);
}

/** All of a table's field as one sentence. */
export function wholeLine(text: string, { count }: Tokens): Sentence {
  const span = { start: 0, end: text.length, firstToken: 0, lastToken: count - 1 };
  return { ...span, bodyToken: 0, section: "other", headingSentence: -1 };
}

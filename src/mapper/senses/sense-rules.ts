import { loadWordLists, phrasesOf, readRules } from "../../text/load-phrase-table.js";

export const PLACES = ["before", "after", "near"] as const;

export type Place = (typeof PLACES)[number];

/** A row of ontology/rules/senses.tsv, which explains the columns. */
export interface SenseRule extends Record<Place | "sections" | "default", string[]> {
  sense: string;
}

export const SENSE_WORDS = loadWordLists("sense-cues.tsv");

const withLists = (cues: string[]): string[] =>
  cues.flatMap((cue) => (/^@./.test(cue) ? withLists(SENSE_WORDS.phrases(cue)) : cue));
const expand = (cell: string) => withLists(phrasesOf(cell));

/** The rules of each form, with the named lists of sense-cues.tsv written out. */
export function readSenseRules(table = "senses.tsv"): Map<string, SenseRule[]> {
  const rules = new Map<string, SenseRule[]>();
  for (const row of readRules<"forms" | keyof SenseRule>(table)) {
    const rule = {
      sense: row.sense,
      default: phrasesOf(row.default),
      before: expand(row.before),
      after: expand(row.after),
      near: expand(row.near),
      sections: expand(row.sections),
    };
    for (const form of phrasesOf(row.forms)) rules.set(form, [...(rules.get(form) ?? []), rule]);
  }
  return rules;
}

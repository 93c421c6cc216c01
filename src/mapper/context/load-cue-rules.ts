import { GROUPS, type Group } from "../../ontology/concept.js";
import { RefusedError, UnreadableError } from "../../platform/errors.js";
import { createExpander } from "../../platform/expand-choices.js";
import { readText } from "../../platform/files/read-text.js";
import { parseTable } from "../../platform/tables/csv-rows.js";
import { splitCell } from "../../platform/tables/read-data-table.js";
import { loadWordLists, phrasesOf, readRules } from "../../text/load-phrase-table.js";
import { PhraseTable } from "../../text/phrase-table.js";
import type { Cue, Mention, Status, Subject } from "../mention.js";
import { wordsForPeople } from "../words-for-people.js";

export const CONTEXT_WORDS = loadWordLists("context-words.tsv");

/** The attribute that each effect sets. Those with none only shape the scope of others. */
const ATTRIBUTE_OF = {
  negated: "negated",
  uncertain: "uncertain",
  historical: "historical",
  hypothetical: "hypothetical",
  family: "subject",
  other: "subject",
  active: "status",
  stopped: "status",
  resolved: "status",
  planned: "status",
  declined: "status",
  allergy: "status",
  patient: undefined,
  ignore: undefined,
  end: undefined,
  clause: undefined,
  shield: undefined,
} as const satisfies Record<string, Cue["attribute"] | undefined>;

export type Effect = keyof typeof ATTRIBUTE_OF;

const DIRECTIONS = ["before", "after", "either", "answer"] as const;

export interface CueRule {
  effect: Effect;
  attribute: Cue["attribute"] | undefined;
  /** Where the cue stands with respect to the mention. */
  direction: (typeof DIRECTIONS)[number];
  /** How many words may lie between the cue, or the list item before, and the mention. */
  reach: number;
  groups: readonly Group[];
  /** It holds only in a note about such a patient. */
  patient?: "child" | "adult";
}

const COLUMNS = {
  effect: ["effect"],
  direction: ["direction"],
  reach: ["reach"],
  groups: ["groups", "group"],
  phrases: ["phrases", "phrase"],
};

type CueColumns = Record<keyof typeof COLUMNS, string>;

function readRule(row: CueColumns): CueRule {
  function oneOf<Choice extends string>(choices: readonly Choice[], cell: string, column: string): Choice {
    const choice = choices.find((candidate) => candidate === cell.trim().toLowerCase());
    if (choice) return choice;
    throw new RefusedError(`"${cell}" is no ${column}; use one of ${choices.join(", ")}.`);
  }
  const effect = oneOf(Object.keys(ATTRIBUTE_OF) as Effect[], row.effect, "effect");
  const direction = oneOf(DIRECTIONS, row.direction, "direction");
  const groups = splitCell(row.groups).map((group) => oneOf(GROUPS, group, "group"));
  if (!/^\s*\d+(?:\.0)?\s*$/.test(row.reach) || !row.phrases.trim()) {
    throw new RefusedError("each rule needs a reach, as a whole number of words, and its phrases.");
  }
  const reach = Number(row.reach);
  return { effect, attribute: ATTRIBUTE_OF[effect], direction, reach, groups: groups.length > 0 ? groups : GROUPS };
}

/** The bundled cues, and those in the user's table if there is one. */
export function loadCueRules(userTable?: string): PhraseTable<CueRule> {
  const table = new PhraseTable<CueRule>();
  function add(row: CueColumns, phrases: string[]): void {
    const rule = readRule(row);
    for (const phrase of phrases) table.add(phrase, rule);
  }
  for (const row of readRules<keyof CueColumns>("context.tsv")) add(row, phrasesOf(row.phrases));
  for (const row of readRules<keyof CueColumns | "patient">("mothers-and-babies.tsv")) {
    const rule = { ...readRule(row), patient: row.patient as CueRule["patient"] };
    for (const phrase of phrasesOf(row.phrases)) table.add(phrase, rule);
  }
  for (const effect of ["family", "other"] as const) {
    const rule: CueRule = { effect, attribute: "subject", direction: "before", reach: 40, groups: GROUPS };
    for (const word of wordsForPeople(effect)) table.add(word, rule);
  }
  if (!userTable) return table;
  const expand = createExpander();
  const required = ["effect", "direction", "reach", "phrases"] as const;
  for (const { values, line } of parseTable(readText(userTable), userTable, { columns: COLUMNS, required })) {
    try {
      add(values, splitCell(values.phrases).flatMap(expand));
    } catch (error) {
      throw error instanceof RefusedError ? new UnreadableError(userTable, error.message, line) : error;
    }
  }
  return table;
}

/** Sets one attribute of a mention, and records the words from `start` to `end` as its cue. */
export function applyEffect(mention: Mention, effect: Effect, start: number, end: number): void {
  const attribute = ATTRIBUTE_OF[effect];
  if (!attribute) return;
  if (attribute === "subject") mention.subject = effect as Subject;
  else if (attribute === "status") mention.status = effect as Status;
  else mention[attribute] = true;
  mention.cues ??= [];
  const earlier = mention.cues.findIndex((other) => other.attribute === attribute);
  mention.cues[earlier < 0 ? mention.cues.length : earlier] = { attribute, start, end };
}

/** An undecided mention is scoped as its first candidate would be. */
export function groupOf(mention: Mention): Group {
  return (mention.concept ?? mention.candidates?.[0])?.group ?? "other";
}

import { loadPhraseTable } from "../text/load-phrase-table.js";
import type { PhraseTable } from "../text/phrase-table.js";
import type { Tokens } from "../text/tokenize.js";
import { wordsForPeople } from "./words-for-people.js";

type Subject = "patient" | "he" | "she" | "person" | "other" | "thing" | "test" | "not own" | "another's";
type Link = "news" | "filler" | "denies" | "joins" | "describes" | "follows" | "settles" | "nothing";
type Sign = "deathbed" | "supposed" | "unreal" | "unsure" | "taken back" | "blank" | "mourning" | "speaks" | "alive";

interface Meaning {
  /** ontology/rules/death-context.tsv explains each. */
  role: Subject | Link | Sign;
  pronoun?: "he" | "she";
}

export interface DeathCue extends Meaning {
  first: number;
  last: number;
}

let table: PhraseTable<Meaning> | undefined;

function loadCues(): PhraseTable<Meaning> {
  const cues = loadPhraseTable("death-context.tsv", ({ role }) => ({ role }) as Meaning);
  const [men, women] = [wordsForPeople("male"), wordsForPeople("female")];
  for (const word of wordsForPeople())
    cues.add(word, { role: "other", pronoun: men.includes(word) ? "he" : women.includes(word) ? "she" : undefined });
  return cues;
}

/** The words that bear on a death, in order. */
export function deathCues(tokens: Tokens): DeathCue[] {
  table ??= loadCues();
  const cues: DeathCue[] = [];
  for (let first = 0; first < tokens.count; first++) {
    const phrase = table.longestAt(tokens, first);
    if (!phrase) continue;
    for (const { role, pronoun } of phrase.values) cues.push({ role, pronoun, first, last: phrase.lastToken });
    first = phrase.lastToken;
  }
  return cues;
}

export const has = (cues: readonly DeathCue[], ...roles: DeathCue["role"][]): boolean =>
  cues.some(({ role }) => roles.includes(role));

export const showsLife = (cues: readonly DeathCue[]): boolean => has(cues, "speaks", "alive");

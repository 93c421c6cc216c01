import { loadPhraseTable } from "../text/load-phrase-table.js";
import type { PhraseTable } from "../text/phrase-table.js";
import { type Tokens, tokenText } from "../text/tokenize.js";
import { wordsForPeople } from "./words-for-people.js";

type Person = "patient" | "he" | "she" | "person" | "other" | "not own";
type Link = "tells" | "told by" | "between" | "filler" | "joins" | "follows" | "nothing";
type Sign =
  | "deathbed"
  | "supposed"
  | "unreal"
  | "unsure"
  | "unconfirmed"
  | "taken back"
  | "revived"
  | "blank"
  | "mourning"
  | "speaks"
  | "alive";

interface Meaning {
  /** ontology/rules/death-context.tsv explains each. */
  role: Person | Link | Sign;
  sex?: "female" | "male";
}

export interface DeathCue extends Meaning {
  first: number;
  last: number;
  /** A relative who brings the news or stands by: "daughter called", "per his wife". */
  isWitness?: boolean;
}

const IN_SUBJECT = new Set(["joins", "follows", "other", "between", "nothing"]);

let table: PhraseTable<Meaning> | undefined;

function loadCues(): PhraseTable<Meaning> {
  const cues = loadPhraseTable("death-context.tsv", ({ role }) => ({ role }) as Meaning);
  const sexOf = (word: string) => (["female", "male"] as const).find((sex) => wordsForPeople(sex).includes(word));
  for (const word of wordsForPeople()) cues.add(word, { role: "other", sex: sexOf(word) });
  return cues;
}

/** The words that bear on a death, in order. */
export function deathCues(tokens: Tokens): DeathCue[] {
  table ??= loadCues();
  const cues: DeathCue[] = [];
  for (let first = 0; first < tokens.count; first++) {
    const phrase = table.longestAt(tokens, first);
    if (!phrase) continue;
    for (const { role, sex } of phrase.values)
      cues.push({ role, sex, first, last: phrase.lastToken, isWitness: false });
    first = phrase.lastToken;
  }
  const touches = (a?: DeathCue, b?: DeathCue) => a && b && a.last + 1 === b.first;
  for (const [at, cue] of cues.entries()) {
    if (cue.role !== "other") continue;
    let lead = at;
    while (touches(cues[lead - 1], cues[lead]) && cues[lead - 1].role === "between") lead--;
    const isSource = cues
      .slice(Math.max(0, lead - 2), lead)
      .some((link) => link.role === "told by" && touches(link, cues[lead]));
    // A name may come between: "daughter (Ann) called".
    const verb = cues.slice(at + 1, at + 8).find(({ role }) => !IN_SUBJECT.has(role));
    const joinsWitness = cues
      .slice(Math.max(0, lead - 3), lead)
      .some(
        ({ isWitness, last }) => isWitness && last === cues[lead].first - 2 && tokenText(tokens, last + 1) === "and",
      );
    cue.isWitness = isSource || joinsWitness || (verb?.role === "tells" && verb.first - cue.last <= 4);
  }
  return cues;
}

export const isOtherPerson = ({ role, isWitness }: DeathCue): boolean => role === "other" && !isWitness;

export const isSignOfLife = ({ role }: DeathCue): boolean => role === "speaks" || role === "alive";

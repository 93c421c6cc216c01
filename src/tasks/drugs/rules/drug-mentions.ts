import type { Mention, TaggedNote } from "../../../mapper/mention.js";
import { mayMean } from "../../../mapper/senses-of.js";
import type { Concept } from "../../../ontology/concept.js";
import { HYPHEN } from "../../../text/marks.js";
import { SPACED } from "../../../text/tokenize.js";
import type { Mask } from "./lex.js";
import type { WordTable } from "./word-table.js";

/** Alcohol, tobacco and street drugs are in the drug group, but are nobody's medication. */
function isMedication({ group, types }: Concept): boolean {
  return group === "drug" && !types.includes("substance");
}

export interface DrugMention extends Mask {
  mention: Mention;
}

/** The mapper's mentions that name a medication, in order, without a route or form that the term takes in. */
export function drugMentions({ tokens, mentions }: TaggedNote, words: WordTable): DrugMention[] {
  /** The last token of a word of one of the classes that starts at `first`, or -1. */
  const endOf = (classes: string[], first: number, last: number): number => {
    const phrase = words.phrases.longestAt(tokens, first, last + 1);
    const meanings = phrase?.values[0].meanings;
    return phrase && meanings && !("name" in meanings) && classes.some((name) => name in meanings)
      ? phrase.lastToken
      : -1;
  };
  const found: DrugMention[] = [];
  let outer: Mention | undefined;
  for (const mention of mentions) {
    if (!mention.nested) outer = mention;
    if (!mayMean(mention, isMedication)) continue;
    let { firstToken, lastToken } = mention;
    if (mention.nested) {
      // "Heparin-induced thrombocytopenia" and "digoxin toxicity" name a drug; "insulin resistance" does not.
      const next = lastToken + (tokens.hashes[lastToken + 1] === HYPHEN ? 2 : 1);
      if (outer?.concept?.group === "drug" || endOf(["induced", "harmful"], next, next) < 0) continue;
    }
    // "Calcium supplements" is one drug.
    if (found.at(-1)?.lastToken === firstToken - 1 && endOf(["suffix"], firstToken, lastToken) === lastToken) continue;
    const leadEnd = endOf(["route", "scale"], firstToken, lastToken);
    if (leadEnd >= 0 && leadEnd < lastToken && tokens.flags[leadEnd + 1] & SPACED) firstToken = leadEnd + 1;
    for (let at = lastToken; at >= firstToken && mention.firstToken < mention.lastToken; at--) {
      if (endOf(["route", "form", "injection", "scale"], at, mention.lastToken) >= lastToken) lastToken = at - 1;
    }
    if (firstToken <= lastToken) found.push({ firstToken, lastToken, kind: "drug", mention });
  }
  return found;
}

// Words that cast doubt on an allergy, or take it back.
import { LINE_START, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { findPhrase, says } from "./drug-words.js";
import { clauseStart, itemOf } from "./item.js";
import { isScheduled } from "./read-taking.js";

const LEAD_REACH = 4;
const REACTION_REACH = 6;
const LONGEST_LIST = 8;

export const isInAllergyList = ({ sentence }: Mention, { sentences }: TaggedNote): boolean =>
  sentences[sentence].section === "allergies";

/** An entry with no schedule, below a line such as "Hypersensitivity record" that is no known heading. */
export function mayBeAllergen(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens, sentences } = tagged;
  if (sentences[mention.sentence].section !== "none" || mention.status === "active") return false;
  const isTitled = sentences
    .slice(Math.max(0, mention.sentence - LONGEST_LIST), mention.sentence)
    .some(({ firstToken }) => tokens.flags[firstToken] & LINE_START && says(tokens, "allergy title", firstToken));
  return isTitled && !isScheduled(mention, tagged);
}

/** In "no allergy symptoms" the word only describes the next one. */
export const describesNextWord = ({ lastToken }: Mention, { tokens }: TaggedNote): boolean =>
  says(tokens, "describes", lastToken) &&
  (tokens.flags[lastToken + 1] & (WORD | LINE_START)) === WORD &&
  !says(tokens, "after allergy", lastToken + 1);

/** Named as an allergy, but safe, taken back or only tested for: "sulfa (tolerates penicillin)", "allergy delabeled". */
export function isTolerated(mention: Mention, tagged: TaggedNote): boolean {
  if (mention.status !== "allergy") return false;
  const { tokens } = tagged;
  const { firstToken, lastToken } = mention;
  const lead = Math.max(clauseStart(mention, tagged), firstToken - LEAD_REACH);
  if (says(tokens, "lifted", lastToken + 1, itemOf(mention, tagged).last)) return true;
  if (says(tokens, "lifts", lead, firstToken - 1)) return true;
  const tolerates = findPhrase(tokens, "tolerates", lead, firstToken - 1);
  if (tolerates?.lastToken !== firstToken - 1) return false;
  return !says(tokens, "barely", tolerates.firstToken - 2, tolerates.firstToken - 1);
}

/** "It is unclear whether she is really allergic", or "the isolate was sensitive to penicillin". */
export const isDoubtfulAllergy = (mention: Mention, tagged: TaggedNote): boolean =>
  says(
    tagged.tokens,
    "may be allergy",
    isInAllergyList(mention, tagged) ? itemOf(mention, tagged).first : clauseStart(mention, tagged),
    mention.firstToken - 1,
  );

/** "Had anaphylaxis with penicillin", "penicillin gives her hives". */
export function causedReaction({ firstToken, lastToken, negated }: Mention, { tokens }: TaggedNote): boolean {
  const lead = findPhrase(tokens, "reacts to", firstToken - REACTION_REACH, firstToken - 1);
  if (negated) return false;
  if (lead?.lastToken === firstToken - 1)
    return !["barely", "denies reaction"].some((list) => says(tokens, list, lead.firstToken - 2, lead.firstToken - 1));
  return says(tokens, "causes reaction", lastToken + 1);
}

/** "Passed an amoxicillin challenge", "penicillin skin testing was negative", "took Augmentin without trouble". */
export function passedChallenge(mention: Mention, tagged: TaggedNote): boolean {
  const { first, last } = itemOf(mention, tagged);
  // In "allergic to penicillin but tolerates cephalexin" the last words are the next drug's.
  const has = (list: string) => says(tagged.tokens, list, first, last);
  if (mention.status === "allergy") return false;
  if (says(tagged.tokens, "delabeled", clauseStart(mention, tagged), last)) return true;
  return !has("barely") && ((has("challenge") && has("passed")) || (has("took") && has("unharmed")));
}

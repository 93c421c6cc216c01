// An allergen and its reaction. The drug is not taken, and the reaction is over.

import { isProblem } from "../../ontology/concept.js";
import { COLON, SLASH } from "../../text/marks.js";
import { NUMBER, type Tokens } from "../../text/tokenize.js";
import { groupOf } from "../context/load-cue-rules.js";
import type { Mention } from "../mention.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { isInTerm, mark, type Place, type Run, startsCell } from "./place.js";

const NAMES_ALLERGY = new RegExp(LAYOUT_WORDS.anyOf("allergy stem"), "i");
const [LABELS, LINKS, FILLERS, AGENTS] = ["reaction label", "reaction link", "reaction filler", "allergen label"].map(
  LAYOUT_WORDS.set,
);

const LONGEST_ROW = 12;

const isAllergen = ({ status }: Mention): boolean => status === "allergy";

const mayBeReaction = ({ concept, negated, hypothetical }: Mention): boolean =>
  !!concept && isProblem(concept) && !negated && !hypothetical && !NAMES_ALLERGY.test(concept.name);

const reactionLabelAt = ({ hashes }: Tokens, at: number): Run | undefined =>
  LABELS.has(hashes[at]) && hashes[at + 1] === COLON ? { firstToken: at, lastToken: at + 1 } : undefined;

function headingOf({ sentence, sentences }: Place, mention: Mention): Run | undefined {
  if (sentence.section !== "allergies" || mention.firstToken < sentence.bodyToken) return undefined;
  const heading = sentences[sentence.headingSentence];
  return heading && { firstToken: heading.firstToken, lastToken: heading.bodyToken - 1 };
}

/** What makes a problem a reaction: the list that it is in, or the allergen that leads to it. */
function findReactionCue(place: Place, mention: Mention): Run | undefined {
  const { tokens, sentence, terms } = place;
  const heading = headingOf(place, mention);
  const isRow = sentence.lastToken - sentence.firstToken <= LONGEST_ROW || terms.some(isAllergen);
  if (heading) return isRow ? heading : undefined;
  const allergen = terms.findLast(({ status, lastToken }) => status === "allergy" && lastToken < mention.firstToken);
  let isLinked = false;
  for (let at = (allergen ?? mention).lastToken + 1; at < mention.firstToken; at++) {
    if (LINKS.has(tokens.hashes[at])) isLinked = true;
    else if (!FILLERS.has(tokens.hashes[at]) && !isInTerm(place, at)) return undefined;
  }
  return isLinked ? allergen : undefined;
}

/** What makes a drug an allergen, where no cue has. */
function findAllergenCue(place: Place, mention: Mention): Run | undefined {
  const { tokens, sentence, terms } = place;
  const next = mention.lastToken + 1;
  // "Agent: allopurinol", and then "Reaction: rash".
  if (AGENTS.has(tokens.hashes[mention.firstToken - 2]) && tokens.hashes[mention.firstToken - 1] === COLON) {
    const label = reactionLabelAt(tokens, next) ?? reactionLabelAt(tokens, sentence.lastToken + 1);
    if (label) return label;
  }
  if (mention.status || sentence.section !== "allergies") return undefined;
  // A bare dose means that a list of medications has begun with no heading.
  const isDose =
    tokens.flags[next] & NUMBER &&
    next <= sentence.lastToken &&
    tokens.hashes[next + 1] !== SLASH &&
    !startsCell(tokens, next);
  const hasReaction = () => terms.some((term) => term.firstToken >= next && mayBeReaction(term));
  return !isDose || hasReaction() ? headingOf(place, mention) : undefined;
}

export function applyAllergy(place: Place, mention: Mention): void {
  const isDrug = groupOf(mention) === "drug";
  if (mention.negated || mention.historical) return;
  if (!isDrug && place.sentence.section !== "allergies" && !place.terms.some(isAllergen)) return;
  const cue = isDrug ? findAllergenCue(place, mention) : findReactionCue(place, mention);
  if (cue && (isDrug || mayBeReaction(mention))) mark(place.tokens, mention, isDrug ? "allergy" : "historical", cue);
}

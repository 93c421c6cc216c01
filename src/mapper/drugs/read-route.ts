// Whether a drug reaches the whole body, and whether it was given on one occasion.
import { cached } from "../../platform/collections.js";
import type { Sentence } from "../../text/sentence.js";
import type { Mention, TaggedNote } from "../mention.js";
import { clauseOf, hasRole } from "../qualifiers.js";
import { says } from "./drug-words.js";
import { directionsEnd, itemOf, ownWordsEnd } from "./item.js";
import { tellsOfDischarge } from "./read-places.js";
import { isScheduled, tenseOf } from "./read-taking.js";

/** `local` is on the skin, or in an eye, an ear or a joint. A `flush` goes into a line, a wound or a device. */
export type Route = "local" | "airway" | "flush";

/** In "flushed with heparin" the verb stands before the item. */
const VERB_REACH = 2;
const LONGEST_LIST = 60;

/** Into a joint, round a nerve, or mixed with a local anaesthetic. */
function isInjectedLocally(mention: Mention, tagged: TaggedNote): boolean {
  const clause = clauseOf(mention, tagged);
  if (!says(tagged.tokens, "injection", ...clause) || !says(tagged.tokens, "site", ...clause)) return false;
  // In "she had a knee injection, and takes prednisone" the tablets are another thing.
  return !isScheduled(mention, tagged) && tenseOf(mention, tagged) !== "present";
}

/** Undefined for a drug that reaches the whole body, or where the note does not say. */
export function routeOf(mention: Mention, tagged: TaggedNote): Route | undefined {
  const item = itemOf(mention, tagged);
  const last = directionsEnd(mention, tagged, item);
  const has = (list: string, first = item.first) => says(tagged.tokens, list, first, last);
  const { firstToken } = tagged.sentences[mention.sentence];
  if (has("flush") || says(tagged.tokens, "flushed", Math.max(firstToken, item.first - VERB_REACH), item.first))
    return "flush";
  if (says(tagged.tokens, "coats", mention.lastToken + 1) && !has("systemic")) return "flush";
  if (has("airway")) return "airway";
  // In "her eye drops kept her off oral prednisone" the nearer word holds.
  if (says(tagged.tokens, "systemic", mention.firstToken - 1)) return undefined;
  if (!has("systemic") && isInjectedLocally(mention, tagged)) return "local";
  return has("local") || (has("mostly local", mention.lastToken + 1) && !has("systemic")) ? "local" : undefined;
}

/** Whether a drug's item shows that it does reach the whole body: "hydrocortisone 10 mg". */
export function isSystemicDose(mention: Mention, tagged: TaggedNote): boolean {
  const { first, last } = itemOf(mention, tagged);
  return says(tagged.tokens, "systemic", first, last) || says(tagged.tokens, "weight", first, last);
}

const givenLists = new WeakMap<Sentence, boolean>();

/** Under "Premedication:", or under a procedure note's "MEDICATIONS:", which names a sedative and no schedule. */
function isInGivenList({ sentence }: Mention, tagged: TaggedNote): boolean {
  const { tokens, sentences } = tagged;
  const { section, headingSentence } = sentences[sentence];
  const heading = sentences[headingSentence];
  if (section !== "medications" || !heading) return false;
  return cached(givenLists, heading, () => {
    const isHeaded = (list: string) => says(tokens, list, heading.firstToken, heading.bodyToken - 1);
    if (isHeaded("own list")) return false;
    if (isHeaded("given here") || (isHeaded("inpatient") && tellsOfDischarge(tagged))) return true;
    let last = headingSentence;
    while (sentences[last + 1]?.headingSentence === headingSentence) last++;
    const end = Math.min(sentences[last].lastToken, heading.bodyToken + LONGEST_LIST);
    return says(tokens, "sedation", heading.bodyToken, end) && !hasRole(tokens, "frequency", heading.bodyToken, end);
  });
}

/** A flush, sedation, or one dose. */
export function isGivenOnce(mention: Mention, tagged: TaggedNote): boolean {
  if (isInGivenList(mention, tagged) || routeOf(mention, tagged) === "flush") return true;
  const { first, last } = itemOf(mention, tagged);
  return says(tagged.tokens, "once", first, ownWordsEnd(mention, tagged, last)) && !isScheduled(mention, tagged);
}

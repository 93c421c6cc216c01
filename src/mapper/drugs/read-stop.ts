// Stops and denials that may not take the patient off a drug.
import type { TokenSpan } from "../../text/span.js";
import { cueOf, type Mention, type TaggedNote } from "../mention.js";
import { says } from "./drug-words.js";
import { clauseStart, isInDrugList, itemOf } from "./item.js";
import { daysStated } from "./read-course.js";
import { markOf } from "./read-marks.js";

const LONGEST_PAUSE_DAYS = 21;
const INTENT_REACH = 5;
const NEGATION_REACH = 4;
const LIST_REACH = 14;

/** "Hope to stop", "cannot be stopped", "quit smoking with Chantix": the cue's own words stop nothing, or only a dose. */
function isIdleCue(
  mention: Mention,
  { tokens, sentences }: TaggedNote,
  cue: Pick<TokenSpan, "firstToken" | "lastToken">,
): boolean {
  const before = (list: string, reach: number) =>
    says(tokens, list, Math.max(sentences[mention.sentence].firstToken, cue.firstToken - reach), cue.firstToken - 1);
  if (before("not yet", INTENT_REACH) || before("not to", NEGATION_REACH)) return true;
  return says(
    tokens,
    "other object",
    cue.lastToken + 1,
    Math.min(mention.firstToken - 1, cue.lastToken + INTENT_REACH),
  );
}

/** A hold, or a stop that is brief, undone or still to come, does not take the patient off a drug. */
export function isPartialStop(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens, sentences } = tagged;
  const sentence = sentences[mention.sentence];
  const cue = cueOf(tagged.tokens, mention, "status");
  if (markOf(mention, tagged) === "paused" || (cue && says(tokens, "hold", cue.firstToken, cue.lastToken))) return true;
  const item = itemOf(mention, tagged);
  // A heading is no cue of the sentence's own.
  const own = cue && cue.firstToken >= sentence.bodyToken ? cue : undefined;
  const from = Math.max(mention.lastToken, own?.lastToken ?? 0) + 1;
  // What follows a list is said of all of it: "stop aspirin and Plavix a week before surgery".
  const last = isInDrugList(mention, tagged)
    ? item.entryLast
    : Math.min(sentence.lastToken, mention.lastToken + LIST_REACH);
  if (says(tokens, "for a while", from, last) || says(tokens, "taken again", from, item.topicLast)) return true;
  if (!own) return false;
  if (isIdleCue(mention, tagged, own)) return true;
  if (says(tokens, "for a while", clauseStart(mention, tagged), mention.firstToken - 1)) return true;
  if (says(tokens, "order", own.firstToken) && says(tokens, "condition", from, last)) return true;
  const days = says(tokens, "finished", own.firstToken) ? 0 : daysStated(tokens, from, item.last);
  return days > 0 && days <= LONGEST_PAUSE_DAYS;
}

/** Whether a word of ending stands near a drug, whatever the cues made of it. */
export const isNearEnding = (mention: Mention, tagged: TaggedNote): boolean => {
  const { first, last } = itemOf(mention, tagged);
  return says(tagged.tokens, "may end", Math.max(first - 2, clauseStart(mention, tagged)), last);
};

/** "Did not take her pain medication today" denies one dose. */
export const deniesOneDose = (mention: Mention, tagged: TaggedNote): boolean =>
  says(tagged.tokens, "one dose", mention.lastToken + 1, itemOf(mention, tagged).last);

export function isRestart(mention: Mention, tagged: TaggedNote): boolean {
  const cue = cueOf(tagged.tokens, mention, "status");
  return cue !== undefined && says(tagged.tokens, "restart", cue.firstToken);
}

/** "Avoid NSAIDs", "no IV opioids" and "no aspirin for a week before surgery" do not say that none is taken. */
export function isWeakDenial(mention: Mention, tagged: TaggedNote): boolean {
  const cue = cueOf(tagged.tokens, mention, mention.status === "declined" ? "status" : "negated");
  if (says(tagged.tokens, "for a while", mention.lastToken + 1, itemOf(mention, tagged).last)) return true;
  if (
    says(tagged.tokens, "one form", mention.firstToken - 1) ||
    says(tagged.tokens, "of the drug", mention.lastToken + 1)
  )
    return true;
  return cue !== undefined && says(tagged.tokens, "advice", cue.firstToken - 1, cue.firstToken + 1);
}

// How a record system marks the entries of a list that are not taken.
import { COLON, PIPE } from "../../text/marks.js";
import type { Sentence } from "../../text/sentence.js";
import { LINE_START, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { findPhrase, says } from "./drug-words.js";
import { isInDrugList, itemOf } from "./item.js";

const MARK_REACH = 3;
const LONGEST_SUBLIST = 20;
const LONGEST_LABEL = 4;
const LONGEST_HEADING = 8;

const MARKS = ["discontinued", "not taking", "paused"] as const;

/** Whether an entry stands under a short line such as "Not-Taking/PRN". */
function isUnderNotTaking(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens, sentences } = tagged;
  if (!isInDrugList(mention, tagged)) return false;
  const floor = Math.max(sentences[mention.sentence].headingSentence + 1, mention.sentence - LONGEST_SUBLIST);
  for (let at = mention.sentence - 1; at >= floor; at--) {
    const { firstToken, lastToken } = sentences[at];
    if (lastToken - firstToken > LONGEST_LABEL || !(tokens.flags[firstToken] & LINE_START)) continue;
    if (says(tokens, "live", firstToken)) break;
    if (says(tokens, "under not taking", firstToken)) return true;
  }
  return false;
}

/** A row with only a dash in a table's last column, which is headed "Discharge". */
function isBlankAtDischarge({ sentence }: Mention, { tokens, sentences }: TaggedNote): boolean {
  const { hashes, flags } = tokens;
  const lastCell = ({ lastToken }: Sentence) => (hashes[lastToken] === PIPE ? lastToken - 1 : lastToken);
  const cell = lastCell(sentences[sentence]);
  if (!(hashes[cell - 1] === PIPE || flags[cell] & WIDE_GAP) || !says(tokens, "blank cell", cell)) return false;
  return sentences
    .slice(Math.max(0, sentence - LONGEST_SUBLIST), sentence)
    .some((row) => says(tokens, "last column", lastCell(row) - 1, lastCell(row)));
}

/** A record system's mark on an entry: "[DISCONTINUED] warfarin", "(Patient not taking: Reported on 3/2/2024)". */
export function markOf(mention: Mention, tagged: TaggedNote): (typeof MARKS)[number] | undefined {
  const { tokens } = tagged;
  const { first, entryLast } = itemOf(mention, tagged);
  const own = MARKS.find((mark) => {
    // A mark in square brackets stands before its drug, and any other after it.
    const leads = findPhrase(tokens, mark, Math.min(first, mention.firstToken - MARK_REACH), mention.firstToken - 1);
    if (leads && tokens.text[tokens.starts[leads.firstToken]] === "[") return true;
    const follows = findPhrase(tokens, mark, mention.lastToken + 1, entryLast);
    if (!follows) return false;
    const after = follows.lastToken + 1;
    const isOfNext =
      tokens.text[tokens.starts[follows.firstToken]] === "[" && (tokens.flags[after] & (WORD | LINE_START)) === WORD;
    return !isOfNext;
  });
  if (own) return own;
  if (isUnderNotTaking(mention, tagged)) return "not taking";
  // A dash may also mean "no change", so it is no firm stop.
  return isBlankAtDischarge(mention, tagged) ? "paused" : undefined;
}

/** Whether a sentence opens with a label, known as a heading or not, that has a phrase of this list. */
function hasLabel(tokens: Tokens, { firstToken, bodyToken, lastToken }: Sentence, list: string): boolean {
  const colon = tokens.hashes
    .subarray(firstToken, Math.min(lastToken, firstToken + LONGEST_HEADING) + 1)
    .indexOf(COLON);
  return says(tokens, list, firstToken, Math.max(bodyToken - 1, firstToken + colon));
}

/** Under "Medications prior to admission:", where "Current medications:" or "Final list:" follows. */
export function isListedBeforeAdmission(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens, sentences } = tagged;
  const own = sentences[mention.sentence];
  const heading = isInDrugList(mention, tagged) && sentences[own.headingSentence];
  const isBefore =
    hasLabel(tokens, own, "before admission") ||
    (heading && says(tokens, "before admission", heading.firstToken, heading.bodyToken + MARK_REACH));
  if (!isBefore) return false;
  return sentences
    .slice(mention.sentence + 1, mention.sentence + LONGEST_SUBLIST)
    .some((later) => hasLabel(tokens, later, "current list"));
}

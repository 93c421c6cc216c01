// Which words of a sentence or a list are said of one drug, and not of its neighbours.
import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { firstWhere } from "../../text/first-where.js";
import { COMMA, OPEN_BRACKET } from "../../text/marks.js";
import { LINE_START, PARAGRAPH_START, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { findPhrase, says } from "./drug-words.js";

const LONGEST_LEAD = 6;
const LONGEST_ITEM = 30;
const LONGEST_ENTRY = 70;

export interface Item {
  /** The words said of this drug, within its sentence. */
  first: number;
  last: number;
  /** In a list of drugs, its directions and remarks may run on through further sentences to here. */
  entryLast: number;
  /** Up to here, in its sentence and the next, "it" can be no other drug. */
  topicLast: number;
}

export const isInDrugList = ({ sentence }: Mention, { sentences }: TaggedNote): boolean =>
  sentences[sentence].section.endsWith("medications");

export const isWholeDrug = ({ concept, nested }: Mention): boolean => concept?.group === "drug" && !nested;

/** The nearest other drug on one side, within an entry's length. */
function neighbour(mention: Mention, { mentions, tokens }: TaggedNote, step: 1 | -1): Mention | undefined {
  const from = firstWhere(mentions.length, (at) => mentions[at].start >= mention.start);
  for (
    let at = from;
    mentions[at] && Math.abs(mentions[at].firstToken - mention.firstToken) <= LONGEST_ENTRY;
    at += step
  ) {
    const other = mentions[at];
    const gap = step > 0 ? other.firstToken - mention.lastToken : mention.firstToken - other.lastToken;
    if (!isWholeDrug(other) || gap < 1) continue;
    // "Atorvastatin (Lipitor)" is one item.
    const isAlias = gap <= 2 && tokens.hashes[Math.max(other.firstToken, mention.firstToken) - 1] === OPEN_BRACKET;
    if (!isAlias) return other;
  }
  return undefined;
}

function readItem(mention: Mention, tagged: TaggedNote): Item {
  const { tokens, sentences } = tagged;
  const sentence = sentences[mention.sentence];
  const opensItem = (at: number) =>
    (tokens.flags[at] & (LINE_START | WIDE_GAP)) !== 0 || says(tokens, "next item", at - 1);
  /** Where the words that lead up to a drug begin. With no break after the drug before, they are that one's. */
  function leadOf({ firstToken, sentence: index }: Mention, before: Mention | undefined): number {
    const floor = Math.max(sentences[index].bodyToken, firstToken - LONGEST_LEAD, (before?.lastToken ?? -1) + 1);
    for (let at = firstToken; at >= floor; at--) if (opensItem(at)) return at;
    return before?.sentence === index ? firstToken : Math.min(floor, firstToken);
  }
  const next = neighbour(mention, tagged, 1);
  const limit = next ? leadOf(next, mention) - 1 : tokens.count - 1;
  const last = Math.min(limit, sentence.lastToken, mention.lastToken + LONGEST_ITEM);
  let entryLast = Math.min(limit, sentence.lastToken, mention.lastToken + LONGEST_ENTRY);
  for (let at = mention.sentence + 1; at < sentences.length; at++) {
    const { firstToken, lastToken, section } = sentences[at];
    // Outside a list, only a remark in brackets belongs to the sentence before.
    if (!isInDrugList(mention, tagged) && tokens.hashes[firstToken] !== OPEN_BRACKET) break;
    const opensEntry = tokens.flags[firstToken] & PARAGRAPH_START || listMarkerEnd(tokens, firstToken) >= 0;
    if (opensEntry || section !== sentence.section || firstToken > Math.min(limit, mention.lastToken + LONGEST_ENTRY))
      break;
    entryLast = Math.min(limit, lastToken, mention.lastToken + LONGEST_ENTRY);
  }
  const following = sentences[mention.sentence + 1];
  const end = following?.section === sentence.section ? following.lastToken : sentence.lastToken;
  const topicLast = Math.min(limit, end, mention.lastToken + LONGEST_ENTRY);
  return { first: leadOf(mention, neighbour(mention, tagged, -1)), last, entryLast, topicLast };
}

let latest: { mention: Mention; tagged: TaggedNote; item: Item } | undefined;

/** A dozen questions are asked of one drug in a row, so the latest answer is kept. */
export function itemOf(mention: Mention, tagged: TaggedNote): Item {
  if (latest?.mention !== mention || latest.tagged !== tagged)
    latest = { mention, tagged, item: readItem(mention, tagged) };
  return latest.item;
}

const NEAR_CLAUSE = 14;

/** Where the words that govern a drug may begin: the start of its sentence, if that is near. */
export const clauseStart = ({ firstToken, sentence }: Mention, { sentences }: TaggedNote): number =>
  Math.max(sentences[sentence].firstToken, firstToken - NEAR_CLAUSE);

/** The last token up to `last` before the talk turns: "takes warfarin, | and has had a cough for 3 days". */
export const ownWordsEnd = ({ lastToken }: Mention, { tokens }: TaggedNote, last: number): number =>
  (findPhrase(tokens, "another thing", lastToken + 1, last)?.firstToken ?? last + 1) - 1;

/** The item's last token before a comma that opens a remark in words: "prednisone 5 mg, | inhalers as before". */
export function directionsEnd({ lastToken }: Mention, { tokens }: TaggedNote, { last }: Item): number {
  for (let at = lastToken + 1; at < last; at++) {
    const isRemark = tokens.hashes[at] === COMMA && tokens.flags[at + 1] & WORD && !says(tokens, "directions", at + 1);
    if (isRemark || says(tokens, "another thing", at)) return at - 1;
  }
  return last;
}

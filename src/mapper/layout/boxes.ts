// Boxes beside their items: "☒ Gout ☐ Asthma", "Gout [x]", "☐ Yes ☒ No Gout" and "(+) gout (-) asthma, stroke".

import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { COLON, COMMA, OPEN_BRACKET, PERIOD, SEMICOLON, UNDERSCORE } from "../../text/marks.js";
import { findWord, wordSet } from "../../text/phrase-table.js";
import { NUMBER, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Mention } from "../mention.js";
import { applyAnswer } from "./fields.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { type Place, startsCell } from "./place.js";
import { type Answer, readBox, readChoice } from "./read-answer.js";

const PARTS_ITEMS = wordSet(", ; | .");
const AFFIRMING = LAYOUT_WORDS.set("affirming");
const ENDS_ITEM = new Set([PERIOD, SEMICOLON]);
const LONGEST_ITEM = 12;

export interface Boxes {
  boxes: Answer[];
  /** Each stands before its item. */
  lead: boolean;
}

/** A sentence's boxes, if it has any. A choice of yes or no counts as one. */
export function findBoxes({ tokens, sentence }: Place): Boxes | undefined {
  const { hashes, flags } = tokens;
  let boxes: Answer[] | undefined;
  let hasChoice = false;
  for (let at = sentence.bodyToken; at <= sentence.lastToken; at++) {
    if (flags[at] & (WORD | NUMBER)) continue;
    const box = readBox(tokens, at);
    if (!box) continue;
    const earlier = at > sentence.bodyToken && at - 1 > (boxes?.at(-1)?.lastToken ?? -1);
    const choice = (earlier && readChoice(tokens, at - 1)) || readChoice(tokens, at);
    hasChoice ||= choice !== undefined;
    boxes ??= [];
    boxes.push(choice ?? box);
    at = (choice ?? box).lastToken;
  }
  if (!boxes) return undefined;
  const [first, next] = [boxes[0].firstToken, boxes[boxes.length - 1].lastToken + 1];
  // In a transcription, a blank is a word that the typist missed.
  const areBlanks = boxes.every(({ value, firstToken }) => value === "open" && hashes[firstToken] === UNDERSCORE);
  if (areBlanks && (hashes[sentence.lastToken] === PERIOD || hashes[sentence.lastToken] === COMMA)) return undefined;
  const opens = first <= Math.max(sentence.bodyToken, listMarkerEnd(tokens, sentence.firstToken) + 1);
  if (opens || (PARTS_ITEMS.has(hashes[first - 1]) && !startsCell(tokens, first))) return { boxes, lead: true };
  // A choice after its label is that field's answer.
  if (hasChoice) return undefined;
  if (next > sentence.lastToken || PARTS_ITEMS.has(hashes[next])) return { boxes, lead: false };
  const isSetOff = hashes[first - 1] === COLON || flags[first] & WIDE_GAP;
  return { boxes, lead: !!isSetOff || (!(flags[boxes[0].lastToken + 1] & WIDE_GAP) && hashes[first] !== OPEN_BRACKET) };
}

/** Applies the box that a mention's item has, and says whether it has one. */
export function applyBox(place: Place, mention: Mention, { boxes, lead }: Boxes): boolean {
  const { tokens } = place;
  const box = lead
    ? boxes.findLast(({ lastToken }) => lastToken < mention.firstToken)
    : boxes.find(({ firstToken }) => firstToken > mention.lastToken);
  if (!box) return false;
  const [from, to] = lead ? [box.lastToken + 1, mention.firstToken] : [mention.lastToken + 1, box.firstToken];
  for (let at = from; at < to; at++)
    if (ENDS_ITEM.has(tokens.hashes[at]) && tokens.hashes[at + 1] !== PERIOD && tokens.hashes[at - 1] !== PERIOD)
      return false;
  if (!lead && tokens.hashes[box.firstToken] === OPEN_BRACKET && tokens.hashes.subarray(from, to).includes(COMMA))
    return false;
  // A sign runs down a list, as far as a denial would.
  const isPast = box.value === "no" && lead ? findWord(tokens, AFFIRMING, from, to) >= 0 : to - from > LONGEST_ITEM;
  if (isPast || (!lead && box.value === "no" && to - from > 1 && tokens.hashes[box.firstToken] === OPEN_BRACKET))
    return false;
  applyAnswer(place, mention, lead ? { firstToken: from, lastToken: mention.lastToken } : mention, box);
  return true;
}

// A switch stops one drug and starts the other, whichever way round it is written.
import { COMMA, SEMICOLON } from "../../text/marks.js";
import type { Sentence } from "../../text/sentence.js";
import { NUMBER, type Tokens, WORD } from "../../text/tokenize.js";
import { findPhrase, says } from "../drugs/drug-words.js";
import type { Mention } from "../mention.js";
import { applyEffect, groupOf } from "./load-cue-rules.js";

const LONGEST_GAP = 14;
const LEAD_REACH = 7;
const MOST_WORDS_TO_DRUG = 2;

/** A verb before the first drug, the link before the second, and whether the first is the old one. */
const FRAMES: readonly [verb: string | undefined, link: string, isOldFirst: boolean][] = [
  [undefined, "to new", true],
  [undefined, "to old", false],
  ["switch", "onto", true],
  ["switch", "from", false],
  ["swap", "swap for", true],
  ["substitute", "for", false],
  ["substitute", "swap for", true],
];

/** A link of the list that leads straight to the second drug: "to", "to low-dose". */
function findLink(tokens: Tokens, list: string, first: Mention, second: Mention) {
  let words = 0;
  for (let at = second.firstToken - 1; at > first.lastToken; at--) {
    if (tokens.hashes[at] === SEMICOLON) break;
    const link = findPhrase(tokens, list, at);
    if (!link || link.lastToken >= second.firstToken) continue;
    // "No change to lisinopril or to amlodipine".
    if (tokens.flags[at - 1] & WORD && list === "onto" && says(tokens, "next item", at - 1)) break;
    for (let next = link.lastToken + 1; next < second.firstToken; next++) {
      if (says(tokens, "next item", next)) return undefined;
      if (tokens.flags[next] & WORD) words++;
    }
    return words <= MOST_WORDS_TO_DRUG ? link : undefined;
  }
  return undefined;
}

/** Whether two neighbouring drugs are switched, which it then records. */
function scopePair(tokens: Tokens, sentence: Sentence, first: Mention, second: Mention): boolean {
  const lead = Math.max(sentence.firstToken, first.firstToken - LEAD_REACH);
  for (const [verb, list, isOldFirst] of FRAMES) {
    if (verb && !says(tokens, verb, lead, first.firstToken - 1)) continue;
    const link = findLink(tokens, list, first, second);
    if (!link) continue;
    const [old, next] = isOldFirst ? [first, second] : [second, first];
    const [start, end] = [tokens.starts[link.firstToken], tokens.ends[link.lastToken]];
    if (says(tokens, "unsure", Math.max(sentence.firstToken, lead - MOST_WORDS_TO_DRUG), link.firstToken)) {
      for (const each of [old, next])
        if (each.status !== "active" || each === next) applyEffect(each, "hypothetical", start, end);
      return false;
    }
    // "Instead of warfarin" has denied it already.
    if (!old.negated) applyEffect(old, "stopped", start, end);
    const isStoppedSince = next.status === "stopped" && next.cues?.some((cue) => cue.start > second.end);
    if (!isStoppedSince && next.status !== "planned") applyEffect(next, "active", start, end);
    return true;
  }
  return false;
}

/** "Metformin 500 stopped, changed to 1000 mg" changes only the dose. */
function scopeNewDose(tokens: Tokens, drug: Mention, limit: number, isLast: boolean): void {
  const change = findPhrase(tokens, "new dose", drug.lastToken + 1, Math.min(limit, drug.lastToken + LONGEST_GAP));
  if (!change || !(tokens.flags[change.lastToken + 1] & NUMBER)) return;
  // In "changed to 5 mg of apixaban" the dose is the next drug's.
  if (!isLast && limit - change.lastToken <= LEAD_REACH) return;
  applyEffect(drug, "active", tokens.starts[change.firstToken], tokens.ends[change.lastToken]);
}

export function scopeSwitches(tokens: Tokens, sentence: Sentence, mentions: readonly Mention[]): void {
  let first: Mention | undefined;
  let isSwitch = false;
  for (const second of mentions) {
    if (second.nested || groupOf(second) !== "drug" || second.status === "allergy") continue;
    if (first?.status === "stopped") scopeNewDose(tokens, first, second.firstToken - 1, false);
    const gap = first ? second.firstToken - first.lastToken : 0;
    const isListed = tokens.hashes[second.firstToken - 1] === COMMA || sentence.section === "allergies";
    if (first && gap > 1 && gap <= LONGEST_GAP && !isListed)
      isSwitch = scopePair(tokens, sentence, first, second) || isSwitch;
    first = second;
  }
  if (first?.status === "stopped") scopeNewDose(tokens, first, sentence.lastToken, true);
  if (!isSwitch) return;
  // "Insulin" in "insulin glargine" goes with it.
  let whole: Mention | undefined;
  for (const mention of mentions) {
    if (!mention.nested) whole = mention;
    else if (whole && groupOf(whole) === "drug" && groupOf(mention) === "drug") mention.status = whole.status;
  }
}

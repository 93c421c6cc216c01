// Where a cue inside one item of a list stops, so that it does not run on over the other items.
import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { COMMA, SLASH } from "../../text/marks.js";
import { findWord } from "../../text/phrase-table.js";
import type { SectionKind, Sentence } from "../../text/sentence.js";
import { NUMBER, SPACED, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Mention } from "../mention.js";
import type { FoundCue } from "./find-cues.js";
import { CONTEXT_WORDS, groupOf } from "./load-cue-rules.js";

/** A denial is part of a `name` in "migraine without aura", and an `item` in "gout, no stents, diabetes". */
export type ListRole = "name" | "item";

const PART_OF_NAME = CONTEXT_WORDS.set("part of name");
const OPENS_ITEM = CONTEXT_WORDS.set("opens item");
const CLOSES_DENIAL = CONTEXT_WORDS.set("closes denial");
const CONJUNCTIONS = CONTEXT_WORDS.set("conjunction");
const NO_OBJECT = CONTEXT_WORDS.set("no object");
const FINDINGS_SECTIONS: readonly SectionKind[] = ["examination", "studies", "review of systems", "procedure"];
const DIAGNOSES_SECTIONS: readonly SectionKind[] = ["past history", "diagnoses"];
const LONGEST_GAP = 3;
const LONGEST_RUN = 40;

/** `previous` is the mention before the cue. */
export function roleInList(
  { hashes }: Tokens,
  { section }: Sentence,
  { rule, firstToken }: FoundCue,
  previous: Mention | undefined,
): ListRole | undefined {
  if (rule.effect !== "negated" || FINDINGS_SECTIONS.includes(section)) return undefined;
  const followsDiagnosis =
    previous && !previous.negated && groupOf(previous) === "disorder" && firstToken - previous.lastToken <= LONGEST_GAP;
  if (!followsDiagnosis && !DIAGNOSES_SECTIONS.includes(section)) return undefined;
  if (PART_OF_NAME.has(hashes[firstToken])) return "name";
  return hashes[firstToken - 1] === COMMA && previous && !previous.negated && OPENS_ITEM.has(hashes[firstToken])
    ? "item"
    : undefined;
}

function breaksList(tokens: Tokens, at: number): boolean {
  const { hashes, flags } = tokens;
  if (hashes[at] === COMMA || flags[at] & WIDE_GAP) return true;
  return (flags[at] & SPACED) !== 0 && (hashes[at] === SLASH || listMarkerEnd(tokens, at) >= 0);
}

/** Whether a mention is the next item of an outer list. `anchor` ends the cue, or the last mention that it reached. */
export function startsNextItem(
  tokens: Tokens,
  sentence: Sentence,
  { cue, anchor, role }: { cue: FoundCue; anchor: number; role: ListRole | undefined },
  mention: Mention,
): boolean {
  if ((!role && cue.rule.effect !== "stopped") || mention.firstToken <= anchor) return false;
  const { hashes, flags } = tokens;
  const end = Math.min(sentence.lastToken, anchor + LONGEST_RUN);
  let isBroken = false;
  for (let at = anchor + 1; at <= Math.min(mention.firstToken, end); at++) isBroken ||= breaksList(tokens, at);
  if (role) {
    const runsOn = anchor > cue.lastToken && mention.firstToken === anchor + 1 && groupOf(mention) === "disorder";
    // "Gallstones without cholecystitis, cholangitis or pancreatitis" is one list.
    return (isBroken || runsOn) && findWord(tokens, CLOSES_DENIAL, anchor + 1, end) < 0;
  }
  // "Stopped glipizide, metformin unchanged": the second has words of its own, and no "and" closes a list.
  const next = mention.lastToken + 1;
  if (!isBroken || next > sentence.lastToken || findWord(tokens, CONJUNCTIONS, anchor + 1, end) >= 0) return false;
  if (flags[next] & NUMBER) return anchor === cue.lastToken || !(flags[anchor + 1] & NUMBER);
  return (flags[next] & WORD) !== 0 && !NO_OBJECT.has(hashes[next]);
}

import { COLON, COMMA, HYPHEN, OPEN_BRACKET, QUESTION_MARK } from "../../text/marks.js";
import { type PhraseTable, wordSet } from "../../text/phrase-table.js";
import type { Sentence } from "../../text/sentence.js";
import { hashOf, LINE_START, SPACED, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import type { Mention } from "../mention.js";
import { CONTEXT_WORDS, type CueRule } from "./load-cue-rules.js";

/** A cue in a sentence, with the way that it points there. */
export interface FoundCue {
  rule: CueRule;
  firstToken: number;
  lastToken: number;
  backward: boolean;
}

const OFF = hashOf("off");
const IN = hashOf("in");
const ASKS = wordSet(": - = ?");
const CLOSES = wordSet(". , ;");
const AUXILIARIES = CONTEXT_WORDS.set("passive");
const NO_OBJECT = CONTEXT_WORDS.set("no object");
const OPENS_CLAUSE = CONTEXT_WORDS.set("opens clause");
const DETERMINERS = CONTEXT_WORDS.set("before person");
const MAKES_COMPANION = CONTEXT_WORDS.set("companion");
const OWN_CLAUSE = CONTEXT_WORDS.table("own clause");

const TO = hashOf("to");
const OPENS_REGIMEN = CONTEXT_WORDS.set("regimen");

function changesRegimen({ hashes, flags }: Tokens, last: number, sentence: Sentence): boolean {
  const next = DETERMINERS.has(hashes[last + 1]) ? last + 2 : last + 1;
  return (
    hashes[last] === TO && next <= sentence.lastToken && (!(flags[next] & WORD) || OPENS_REGIMEN.has(hashes[next]))
  );
}

const namesDrugAfter = (mentions: readonly Mention[], token: number): boolean =>
  mentions.some(({ firstToken, concept }) => firstToken > token && concept?.group === "drug");

const isAnswer = ({ direction }: CueRule): boolean => direction === "answer";

function isFormAnswer({ hashes, flags }: Tokens, first: number, last: number, sentence: Sentence): boolean {
  const next = last + 1;
  if (next > sentence.lastToken || CLOSES.has(hashes[next])) return true;
  if (!ASKS.has(hashes[first - 1])) return false;
  if (flags[next] & (WIDE_GAP | LINE_START) || hashes[next + 1] === COLON) return true;
  return !(flags[next] & WORD) && (flags[next + 1] & SPACED) !== 0;
}

function pointsBack({ hashes, flags }: Tokens, first: number, last: number, sentence: Sentence): boolean {
  const next = last + 1;
  // "He was weaned off steroids" is passive, and has an object all the same.
  if (next > sentence.lastToken || (AUXILIARIES.has(hashes[first - 1]) && hashes[last] !== OFF)) return true;
  // It ends a row: "voxelotor 500 mg, stopped".
  if (flags[next] & LINE_START && hashes[first - 1] === COMMA) return true;
  return flags[next] & WORD ? NO_OBJECT.has(hashes[next]) : hashes[next] !== COLON;
}

/** Whether a rule points back at this place, forward, or (undefined) does not hold here. */
function orient(rule: CueRule, tokens: Tokens, first: number, last: number, sentence: Sentence): boolean | undefined {
  const { hashes, flags } = tokens;
  if (rule.effect === "clause") return OPENS_CLAUSE.has(hashes[first - 1]) ? false : undefined;
  if (rule.direction === "either") return pointsBack(tokens, first, last, sentence);
  if (rule.direction === "answer") return undefined;
  if (hashes[first] === QUESTION_MARK) {
    const trails = !(flags[first] & SPACED) && hashes[first - 1] !== OPEN_BRACKET && hashes[first - 1] !== COMMA;
    return trails === (rule.direction === "after") ? trails : undefined;
  }
  if (rule.attribute === "subject" && rule.direction === "before") {
    let before = first - 1;
    while (before >= sentence.firstToken && DETERMINERS.has(hashes[before])) before--;
    if (before < sentence.bodyToken) return false;
    // "Lives with his aunt, who has COPD" does speak of her.
    if (MAKES_COMPANION.has(hashes[before])) return OWN_CLAUSE.longestAt(tokens, last + 1) ? false : undefined;
    const isAside = hashes[before] === OPEN_BRACKET || hashes[before] === HYPHEN || hashes[before] === COLON;
    return hashes[before] === IN || (isAside && (last === sentence.lastToken || !(flags[last + 1] & WORD)));
  }
  return rule.direction === "after";
}

/** "Patient denies" is one cue only as a form's answer; elsewhere its words are cues of their own. */
function longestCue(rules: PhraseTable<CueRule>, tokens: Tokens, first: number, limit: number, sentence: Sentence) {
  let match = rules.longestAt(tokens, first, limit);
  while (match?.values.every(isAnswer) && !isFormAnswer(tokens, first, match.lastToken, sentence)) {
    match = rules.longestAt(tokens, first, match.lastToken);
  }
  return match;
}

/** The cues of a sentence, in order. Words inside a longer term ("non-ST elevation MI") are no cue. */
export function findCues(
  rules: PhraseTable<CueRule>,
  tokens: Tokens,
  sentence: Sentence,
  mentions: readonly Mention[],
): FoundCue[] {
  const cues: FoundCue[] = [];
  let next = 0;
  for (let firstToken = sentence.bodyToken; firstToken <= sentence.lastToken; firstToken++) {
    const longest = longestCue(rules, tokens, firstToken, sentence.lastToken + 1, sentence);
    if (!longest) continue;
    while (next < mentions.length && mentions[next].lastToken < longest.lastToken) next++;
    const around = next < mentions.length ? mentions[next] : undefined;
    // A cue gives up its last words to a term that needs them: "does not [use drugs]", "no [change in vision]".
    const isCut = around && around.firstToken > firstToken && around.firstToken <= longest.lastToken;
    const { lastToken, values } =
      (isCut && longestCue(rules, tokens, firstToken, around.firstToken, sentence)) || longest;
    if (around && around.firstToken <= firstToken && around.lastToken - around.firstToken > lastToken - firstToken) {
      continue;
    }
    const answer = values.find(isAnswer);
    if (answer && isFormAnswer(tokens, firstToken, lastToken, sentence)) {
      cues.push({ rule: answer, firstToken, lastToken, backward: true });
    } else if (!values.some((rule) => rule.effect === "ignore")) {
      for (const rule of values) {
        // "Heparin was changed to oral warfarin" does stop the first.
        if (
          rule.effect === "stopped" &&
          changesRegimen(tokens, lastToken, sentence) &&
          !namesDrugAfter(mentions, lastToken)
        )
          continue;
        const backward = orient(rule, tokens, firstToken, lastToken, sentence);
        if (backward === undefined) continue;
        // A phrase that both ends a scope and opens one ("presents with") must end it first.
        let at = cues.length;
        while (!rule.attribute && at > 0 && cues[at - 1].firstToken === firstToken) at--;
        const cue = { rule, firstToken, lastToken, backward };
        if (at === cues.length) cues.push(cue);
        else cues.splice(at, 0, cue);
      }
    }
    // Two cues may share a word: "does not" and "not show".
    const sharing =
      lastToken > firstToken && cues.at(-1)?.firstToken === firstToken && rules.longestAt(tokens, lastToken);
    firstToken = sharing && sharing.lastToken > lastToken ? lastToken - 1 : lastToken;
  }
  return cues;
}

import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { APOSTROPHE, CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET, SEMICOLON } from "../../text/marks.js";
import { findWord } from "../../text/phrase-table.js";
import type { Sentence } from "../../text/sentence.js";
import { hashOf, NUMBER, type Tokens, WORD } from "../../text/tokenize.js";
import type { Mention, TaggedNote } from "../mention.js";
import { type FoundCue, findCues } from "./find-cues.js";
import { type ListRole, roleInList, startsNextItem } from "./list-items.js";
import { applyEffect, CONTEXT_WORDS, type Effect, groupOf, loadCueRules } from "./load-cue-rules.js";
import { scopeSwitches } from "./scope-switches.js";
import { cuesForPatient, resolvePronouns, scopePeople } from "./whose.js";

interface OpenScope {
  cue: FoundCue;
  /** The end of the cue, or of the last list item that it reached. */
  anchor: number;
  role: ListRole | undefined;
}

/** A cue that reaches this far governs its clause; a shorter one governs its object and the list that continues it. */
const CLAUSE_REACH = 10;
const VERB_REACH = 3;
const LIST_LINKS = CONTEXT_WORDS.set("list link");
const LIST_FILLERS = CONTEXT_WORDS.set("list filler");

const STRENGTHS = CONTEXT_WORDS.set("strength");
const AND = hashOf("and");
const NORMAL = CONTEXT_WORDS.set("normal");

function applyCue(
  { starts, ends }: Tokens,
  { rule, firstToken, lastToken }: FoundCue,
  mention: Mention,
  effect = rule.effect,
): void {
  applyEffect(mention, effect, starts[firstToken], ends[lastToken]);
}

function isNormalFinding({ hashes }: Tokens, { firstToken, lastToken }: Mention): boolean {
  for (let at = firstToken; at <= lastToken; at++) if (NORMAL.has(hashes[at])) return true;
  return false;
}

function followsListLink({ hashes, flags }: Tokens, anchor: number, mention: Mention): boolean {
  let before = mention.firstToken - 1;
  const isStrength = (at: number) => STRENGTHS.has(hashes[at]) || (flags[at] & NUMBER && STRENGTHS.has(hashes[at + 1]));
  while (before > anchor && (LIST_FILLERS.has(hashes[before]) || isStrength(before))) before--;
  return before <= anchor || LIST_LINKS.has(hashes[before]);
}

/** Whether a bracket around the cue has closed before the mention: "DM (no retinopathy), gout". */
function leavesCue({ hashes }: Tokens, from: number, to: number): boolean {
  let depth = 0;
  for (let at = from + 1; at < to; at++) {
    if (hashes[at] === OPEN_BRACKET) depth++;
    else if (hashes[at] === CLOSE_BRACKET && --depth < 0) return true;
  }
  return false;
}

function reaches(tokens: Tokens, { cue, anchor }: OpenScope, mention: Mention): boolean {
  const { hashes, flags } = tokens;
  const { rule } = cue;
  const group = groupOf(mention);
  if (!rule.groups.includes(group)) return false;
  const isFirst = anchor === cue.lastToken;
  // A denial runs down a list, whose "or" and "any" cost it no reach.
  const passesLinks = rule.effect === "negated" && rule.reach >= VERB_REACH;
  let words = 0;
  let commas = 0;
  for (let at = anchor + 1; at < mention.firstToken; at++) {
    if (hashes[at] === COMMA) commas++;
    else if (flags[at] & WORD && !(passesLinks && (LIST_FILLERS.has(hashes[at]) || LIST_LINKS.has(hashes[at]))))
      words++;
  }
  if (words > rule.reach || leavesCue(tokens, cue.lastToken, mention.firstToken)) return false;
  if (rule.reach < CLAUSE_REACH && (!isFirst || commas > 0)) {
    if (rule.reach === 0 || !followsListLink(tokens, anchor, mention)) return false;
    // A verb governs a list ("does not drink, smoke or use drugs"); an adjective stays with its noun ("old MI, angina").
    const isVerb = rule.attribute !== "uncertain" && rule.attribute !== "historical" && rule.reach >= VERB_REACH;
    if (commas > 0 && (!isVerb || (isFirst && rule.attribute !== "negated"))) return false;
  }
  if (rule.attribute === "subject" || rule.attribute === "status" || rule.attribute === "hypothetical") return true;
  const next = mention.lastToken + 1;
  if (!isFirst && hashes[next] === COLON) return false;
  const inList = !isFirst || commas > 0 || hashes[mention.firstToken - 1] === AND;
  if (inList && group === "finding" && isNormalFinding(tokens, mention)) return false;
  if (group !== "drug" && group !== "lab") return true;
  // "No bleeding on warfarin" and "no edema, creatinine 1.9" deny neither the drug nor the result.
  const hasValue = flags[next] & NUMBER && (group === "lab" || commas > 0);
  return !hasValue && followsListLink(tokens, anchor, mention);
}

function isShielded({ hashes }: Tokens, cue: FoundCue, scope: OpenScope, mention: Mention): boolean {
  const { lastToken: shield, rule } = cue;
  const { attribute } = scope.cue.rule;
  if (rule.reach > 0 && (attribute !== "negated" || mention.firstToken - shield > rule.reach)) return false;
  if (shield <= scope.cue.lastToken || attribute === "subject" || attribute === "status") return false;
  if (attribute === "hypothetical" && scope.cue.rule.reach >= CLAUSE_REACH && groupOf(mention) === "drug") return false;
  if (shield === scope.cue.lastToken + 1 && groupOf(mention) === "drug") return false;
  for (let at = shield + 1; at < mention.firstToken; at++) if (LIST_LINKS.has(hashes[at])) return false;
  return true;
}

function survives(scope: OpenScope, { rule }: FoundCue): boolean {
  const { attribute } = scope.cue.rule;
  if (rule.effect === "patient") return attribute !== "subject";
  // "Her father, who had gout" is still the father's.
  if (rule.effect === "end") return attribute === "subject";
  if (rule.effect === "clause") {
    return attribute === "subject" || (attribute === "hypothetical" && scope.cue.rule.reach >= CLAUSE_REACH);
  }
  // "History of gout, now with acute pain".
  if (rule.effect === "active" && attribute === "historical") return rule.groups.includes("drug");
  if (rule.effect === "hypothetical" && attribute === "negated") return rule.reach < CLAUSE_REACH;
  return (
    rule.attribute !== attribute || (attribute !== "status" && attribute !== "subject" && rule.reach < CLAUSE_REACH)
  );
}

const openAfter = (open: readonly OpenScope[], cue: FoundCue): OpenScope[] =>
  open.filter((scope) => scope.cue.firstToken === cue.firstToken || survives(scope, cue));

/** Applies the cues that stand before their mentions. Both lists are in order. */
function scopeForward(
  tokens: Tokens,
  sentence: Sentence,
  cues: readonly FoundCue[],
  mentions: readonly Mention[],
): void {
  let open: OpenScope[] = [];
  let shield: FoundCue | undefined;
  let next = 0;
  let previous: Mention | undefined;
  for (const mention of mentions) {
    for (; next < cues.length && cues[next].lastToken < mention.firstToken; next++) {
      const cue = cues[next];
      if (cue.rule.effect === "shield") {
        shield = cue;
        continue;
      }
      if (open.length > 0) open = openAfter(open, cue);
      if (cue.rule.attribute && !cue.backward)
        open.push({ cue, anchor: cue.lastToken, role: roleInList(tokens, sentence, cue, previous) });
    }
    if (!mention.nested) previous = mention;
    for (const scope of open) {
      if (startsNextItem(tokens, sentence, scope, mention)) {
        // In "gout, no stents, diabetes" the diabetes may or may not be denied.
        if (scope.role === "item" && reaches(tokens, scope, mention)) applyCue(tokens, scope.cue, mention, "uncertain");
        continue;
      }
      if (!reaches(tokens, scope, mention) || (shield && isShielded(tokens, shield, scope, mention))) continue;
      applyCue(tokens, scope.cue, mention);
      scope.anchor = Math.max(scope.anchor, mention.lastToken);
    }
  }
}

const CONJUNCTIONS = CONTEXT_WORDS.set("conjunction");
const DETERMINERS = CONTEXT_WORDS.set("determiner");
const AUXILIARIES = CONTEXT_WORDS.set("auxiliary");
const EXCEPT = CONTEXT_WORDS.set("except");
const EXCEPT_REACH = 5;
const NEW_SUBJECT = CONTEXT_WORDS.set("new subject");

function isNear({ hashes, flags }: Tokens, mention: Mention, cue: FoundCue): boolean {
  let words = 0;
  for (let at = mention.lastToken + 1; at < cue.firstToken; at++) {
    const hash = hashes[at];
    // A comma may lead into the cue itself ("aspirin, held today"), and nowhere else.
    if (hash === SEMICOLON || (hash === COMMA && (at < cue.firstToken - 1 || cue.rule.reach < 3))) return false;
    if (NEW_SUBJECT.has(hash) || (hash === COLON && at < cue.firstToken - 1 && cue.rule.direction === "answer"))
      return false;
    if (flags[at] & WORD && !AUXILIARIES.has(hash)) words++;
    else if (cue.rule.reach === 0 && flags[at] & WORD) return false;
  }
  return words <= (cue.rule.attribute === "subject" ? 4 : cue.rule.reach);
}

/** Applies a cue that follows its mention, and the list that the mention ends: "aspirin and Plavix were held". */
function scopeBackward(tokens: Tokens, cue: FoundCue, mentions: readonly Mention[]): void {
  const { hashes } = tokens;
  const { rule } = cue;
  let index = mentions.findLastIndex(({ lastToken }) => lastToken < cue.firstToken);
  if (index < 0 || !isNear(tokens, mentions[index], cue)) return;
  // "All but the metoprolol were stopped."
  const lead = mentions[index].firstToken;
  if (rule.effect === "stopped" && findWord(tokens, EXCEPT, lead - EXCEPT_REACH, lead - 1) >= 0) return;
  const takesList = rule.reach > 0;
  let inList = false;
  for (; index >= 0 && rule.groups.includes(groupOf(mentions[index])); index--) {
    const mention = mentions[index];
    applyCue(tokens, cue, mention);
    if (index === 0) return;
    const gapStart = mentions[index - 1].lastToken + 1;
    if (gapStart > mention.firstToken) continue;
    // "Continue aspirin and Plavix was held": the first has its own cue.
    if (!takesList || (rule.attribute === "status" && mentions[index - 1].status !== undefined)) return;
    for (let at = gapStart; at < mention.firstToken; at++) {
      if (CONJUNCTIONS.has(hashes[at])) inList = true;
      else if (hashes[at] !== COMMA && !DETERMINERS.has(hashes[at])) return;
    }
    if (!inList) return;
  }
}

const NAMES_PATIENT = CONTEXT_WORDS.set("patient");

function speaksOfPatient({ hashes }: Tokens, sentence: Sentence, mention: Mention): boolean {
  for (let at = sentence.bodyToken; at < mention.firstToken; at++) {
    if (NAMES_PATIENT.has(hashes[at]) && hashes[at + 1] !== APOSTROPHE) return true;
  }
  return false;
}

function defaultEffect(tokens: Tokens, sentence: Sentence, mention: Mention): Effect | undefined {
  const group = groupOf(mention);
  const isOpenDrug = group === "drug" && mention.status === undefined && !mention.negated;
  switch (sentence.section) {
    case "past history":
    case "surgical history":
      return group === "drug" || group === "lab" || mention.historical ? undefined : "historical";
    case "family history":
      return mention.subject === "patient" && !speaksOfPatient(tokens, sentence, mention) ? "family" : undefined;
    case "allergies":
      // "Tolerated cephalosporins" is no allergy, and a dose means that the medication list has begun with no heading.
      return isOpenDrug && !mention.historical && !(tokens.flags[mention.lastToken + 1] & NUMBER)
        ? "allergy"
        : undefined;
    case "medications":
    case "discharge medications":
      return isOpenDrug && !mention.hypothetical && !mention.historical ? "active" : undefined;
    case "stopped medications":
      return isOpenDrug ? "stopped" : undefined;
    default:
      return undefined;
  }
}

/** Gives a mention what its section implies and no cue has settled. The heading is then the cue. */
function applySection(tokens: Tokens, sentence: Sentence, heading: Sentence, mention: Mention): void {
  const effect = mention.firstToken >= sentence.bodyToken && defaultEffect(tokens, sentence, mention);
  if (effect) applyEffect(mention, effect, heading.start, tokens.ends[heading.bodyToken - 1]);
}

const LONGEST_LIST = 30;

/** The line that ends in a colon above a bulleted item. */
function findLeadIn({ tokens, sentences }: TaggedNote, item: number): Sentence | undefined {
  let index = item;
  while (index > 0 && index > item - LONGEST_LIST && listMarkerEnd(tokens, sentences[index].firstToken) >= 0) index--;
  return index < item && tokens.hashes[sentences[index].lastToken] === COLON ? sentences[index] : undefined;
}

/**
 * Gives each of `lists` of one sentence's mentions its context. The lexicon's `terms` alone decide which words are cues,
 * and no list changes another's context, so that a protocol's own wording cannot alter what a note says.
 */
export function createScoper(userRules?: string) {
  const rules = loadCueRules(userRules);

  return function scope(tagged: TaggedNote, index: number, terms: Mention[], lists: Mention[][]): void {
    const { tokens, sentences } = tagged;
    const sentence = sentences[index];
    const cues = cuesForPatient(tokens, findCues(rules, tokens, sentence, terms));
    resolvePronouns(rules, tokens, cues);
    const leadIn = findLeadIn(tagged, index);
    const inherited =
      leadIn &&
      cuesForPatient(tokens, findCues(rules, tokens, leadIn, [])).find(
        ({ rule, lastToken }) => rule.attribute && lastToken === leadIn.lastToken - 1,
      );
    for (const mentions of lists) {
      if (leadIn && inherited) {
        const reached = mentions.filter((mention) => inherited.rule.groups.includes(groupOf(mention)));
        for (const mention of reached) applyEffect(mention, inherited.rule.effect, leadIn.start, leadIn.end);
      }
      if (cues.length > 0) scopeForward(tokens, sentence, cues, mentions);
      for (const cue of cues) if (cue.backward) scopeBackward(tokens, cue, mentions);
      scopeSwitches(tokens, sentence, mentions);
      scopePeople(rules, tagged, index, cues, mentions);
      if (sentence.headingSentence < 0) continue;
      for (const mention of mentions) applySection(tokens, sentence, sentences[sentence.headingSentence], mention);
    }
  };
}

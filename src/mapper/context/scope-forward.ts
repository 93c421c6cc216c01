import { CLOSE_BRACKET, COLON, COMMA, OPEN_BRACKET } from "../../text/marks.js";
import { hashOf, NUMBER, type Tokens, WORD } from "../../text/tokenize.js";
import type { Mention } from "../mention.js";
import type { FoundCue } from "./find-cues.js";
import { applyEffect, CONTEXT_WORDS, groupOf } from "./load-cue-rules.js";

interface OpenScope {
  cue: FoundCue;
  /** The end of the cue, or of the last list item that it reached. */
  anchor: number;
}

/** A cue that reaches this far governs its clause; a shorter one governs its object and the list that continues it. */
const CLAUSE_REACH = 10;
const VERB_REACH = 3;
const LIST_LINKS = CONTEXT_WORDS.set("list link");
const LIST_FILLERS = CONTEXT_WORDS.set("list filler");

const STRENGTHS = CONTEXT_WORDS.set("strength");
const AND = hashOf("and");
const NORMAL = CONTEXT_WORDS.set("normal");

function isNormalFinding({ hashes }: Tokens, { firstToken, lastToken }: Mention): boolean {
  for (let at = firstToken; at <= lastToken; at++) if (NORMAL.has(hashes[at])) return true;
  return false;
}

function followsListLink({ hashes, flags }: Tokens, anchor: number, mention: Mention): boolean {
  let before = mention.firstToken - 1;
  while (
    before > anchor &&
    (LIST_FILLERS.has(hashes[before]) ||
      STRENGTHS.has(hashes[before]) ||
      (flags[before] & NUMBER && STRENGTHS.has(hashes[before + 1])))
  )
    before--;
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
  let words = 0;
  let commas = 0;
  for (let at = anchor + 1; at < mention.firstToken; at++) {
    if (flags[at] & WORD)
      words +=
        rule.effect === "negated" &&
        rule.reach >= VERB_REACH &&
        (LIST_FILLERS.has(hashes[at]) || LIST_LINKS.has(hashes[at]))
          ? 0
          : 1;
    else if (hashes[at] === COMMA) commas++;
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

function isShielded(
  { hashes }: Tokens,
  { lastToken: shield, rule }: FoundCue,
  scope: OpenScope,
  mention: Mention,
): boolean {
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

/** Applies the cues that stand before their mentions. Both lists are in order. */
export function scopeForward(tokens: Tokens, cues: readonly FoundCue[], mentions: readonly Mention[]): void {
  const open: OpenScope[] = [];
  let shield: FoundCue | undefined;
  let next = 0;
  for (const mention of mentions) {
    for (; next < cues.length && cues[next].lastToken < mention.firstToken; next++) {
      const cue = cues[next];
      if (cue.rule.effect === "shield") {
        shield = cue;
        continue;
      }
      let kept = 0;
      for (const scope of open) {
        if (scope.cue.firstToken === cue.firstToken || survives(scope, cue)) open[kept++] = scope;
      }
      open.length = kept;
      if (cue.rule.attribute && !cue.backward) open.push({ cue, anchor: cue.lastToken });
    }
    for (const scope of open) {
      if (!reaches(tokens, scope, mention) || (shield && isShielded(tokens, shield, scope, mention))) continue;
      applyEffect(
        mention,
        scope.cue.rule.effect,
        tokens.starts[scope.cue.firstToken],
        tokens.ends[scope.cue.lastToken],
      );
      scope.anchor = Math.max(scope.anchor, mention.lastToken);
    }
  }
}

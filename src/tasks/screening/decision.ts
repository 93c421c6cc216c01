import { showsEnglish } from "../../mapper/find-foreign-text.js";
import { mayMean } from "../../mapper/mention.js";
import { isoFromDay } from "../../text/day.js";
import { sentenceAt } from "../../text/sentence.js";
import { overlaps } from "../../text/span.js";
import type { Unread } from "../../timeline/event.js";
import type { Chart } from "./chart.js";
import type { Criterion } from "./protocol/protocol.js";
import { type Effect, effectOf } from "./ranking/standing.js";
import { type Outcome, yieldsTo } from "./rules/outcome.js";
import type { Evidence, Part, Verdict } from "./verdict.js";

export type Decision = Omit<Verdict, "patient" | "criterion">;

const MOST_QUOTES = 10;
const UNREAD_SHOWN = 3;

/** The newest few quotes, each once. */
export function distinct(evidence: readonly Evidence[]): Evidence[] {
  if (evidence.length < 2) return evidence.slice();
  const last = evidence.slice(-3 * MOST_QUOTES);
  const isSame = (a: Evidence, b: Evidence) => a.note === b.note && a.start === b.start && a.end === b.end;
  return last
    .filter((quote, position) => last.findIndex((other) => isSame(quote, other)) === position)
    .slice(-MOST_QUOTES);
}

export const countsAgainst = ({ kind }: Criterion, { verdict }: Decision): boolean =>
  verdict === (kind === "inclusion" ? "not met" : "met");

/** Leaves a criterion for a person to check, with the reason and what to look at. */
export function leftOpen(decision: Decision, why: string, quotes: readonly Evidence[]): Decision {
  const evidence = distinct([...decision.evidence, ...quotes]);
  return { ...decision, reason: `${decision.reason}, but ${why}`, evidence, open: true };
}

/** A note that was superseded may have been wrong, and its correction may be missing from the export. */
export function unlessSuperseded(decision: Decision, criterion: Criterion): Decision {
  if (!countsAgainst(criterion, decision) || !decision.evidence.some(({ note }) => note.superseded)) return decision;
  return leftOpen({ ...decision, verdict: "unknown" }, "that rests on a superseded note", []);
}

/** In a note that has another language, "NSTEMI" may stand beside a denial or a relative that no table knows. */
function mayBeForeign({ note, start }: Evidence, chart: Chart): boolean {
  const tagged = chart.notes.find((source) => source.note === note)?.tagged;
  return !!tagged?.foreign && !showsEnglish(tagged, tagged.sentences[sentenceAt(tagged.sentences, start)]);
}

/** Leaves a decision to check if unread text may change it. Only a quote in English that rules the patient out stands. */
export function besideUnread(
  decision: Decision,
  unread: readonly Unread[],
  criterion: Criterion,
  chart: Chart,
): Decision {
  if (countsAgainst(criterion, decision)) {
    const isInDoubt = chart.unread.length > 0 && decision.evidence.some((quote) => mayBeForeign(quote, chart));
    return isInDoubt ? leftOpen({ ...decision, verdict: "unknown" }, "that may not be in English", []) : decision;
  }
  if (unread.length === 0 || decision.verdict === "failed") return decision;
  const foreignTerms = chart.foreign.filter(({ mention }) => criterion.sets.some((set) => mayMean(mention, set.has)));
  const names = ({ evidence }: Unread) =>
    foreignTerms.some(({ mention, source }) => source.note === evidence.note && overlaps(mention, evidence));
  const naming = unread.filter(names);
  const shown = (naming.length > 0 ? naming : unread).slice(-UNREAD_SHOWN);
  const whys = [...new Set(shown.map(({ why }) => why))].join(" and ");
  return leftOpen(
    decision,
    `the record has ${whys}`,
    shown.map(({ evidence }) => evidence),
  );
}

function asPart({ answer, reason, evidence, parts, byModel, failed }: Outcome): Part {
  return {
    verdict: failed ? "failed" : answer,
    decidedBy: answer !== "unknown" && evidence.length === 0 ? "default" : byModel ? "model" : "rules",
    reason,
    evidence: distinct(evidence),
    parts: parts?.map(asPart),
  };
}

/** A criterion's decision from the outcome of its rule. */
export function byRules(result: Outcome, criterion: Criterion, chart: Chart): Decision {
  const { answer, reason, unread = [] } = result;
  const decision = asPart(result);
  if (criterion.default && yieldsTo(result, criterion.default)) {
    return { verdict: criterion.default, decidedBy: "default", reason, evidence: [], parts: decision.parts };
  }
  if (result.open) return besideUnread({ ...decision, open: true }, unread, criterion, chart);
  // "Female, and no word of pregnancy" has found nothing against the patient, so it must not lower her rank.
  if (criterion.kind === "exclusion" && answer === "unknown" && result.ifAbsent === "not met") decision.evidence = [];
  return besideUnread(decision, unread, criterion, chart);
}

/** What a decision does for the patient, which is all that two nows must agree on. Silence is as good as a pass. */
function comesTo(decision: Decision, criterion: Criterion): Effect {
  const effect = effectOf(decision, criterion);
  return effect === "none" ? "passes" : effect;
}

function underBoth(today: Part, then: Part, newest: string): Part {
  const parts = today.parts?.map((part, at) => {
    const other = then.parts?.[at] ?? part;
    return other.verdict === part.verdict ? part : underBoth(part, other, newest);
  });
  return {
    verdict: "unknown",
    decidedBy: then.decidedBy === "model" ? "model" : "rules",
    reason:
      `it depends on whether the dates were shifted: ${then.verdict} as of the newest record, ${newest} ` +
      `(${then.reason}), and ${today.verdict} as of today (${today.reason})`,
    evidence: distinct([...today.evidence, ...then.evidence]),
    parts,
  };
}

/**
 * Nobody can tell an old record from one whose dates were shifted into the past. This is the decision for a criterion
 * that comes out differently for the two, or undefined if it does not.
 */
export function whereNowsDiffer(
  today: Decision,
  then: Decision,
  criterion: Criterion,
  shifted: Chart,
): Decision | undefined {
  if (then.verdict === "failed") return then;
  if (comesTo(today, criterion) === comesTo(then, criterion)) return undefined;
  return { ...underBoth(today, then, isoFromDay(shifted.now)), open: true };
}

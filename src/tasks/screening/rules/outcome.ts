import type { ClinicalEvent, Unread } from "../../../timeline/event.js";
import type { Answer, Evidence } from "../verdict.js";

export interface Outcome {
  answer: Answer;
  /** The answer if what the record never mentions were absent. It stays `unknown` only where evidence is in doubt. */
  ifAbsent: Answer;
  reason: string;
  /** Oldest first. */
  evidence: Evidence[];
  /** The answer holds only if the record shows all there is: "the only MI was years ago". */
  restsOnSilence?: boolean;
  /** What could not be read, and may change the answer. */
  unread?: readonly Unread[];
  /** The outcomes of the rules that this one joins or negates. */
  parts?: readonly Outcome[];
  /** It is `unknown`, and holds a question in words that nobody has answered. No default stands in for that. */
  open?: boolean;
  /** It rests on a model's answer. */
  byModel?: boolean;
  /** This question was put to a model, and the call failed. */
  failed?: boolean;
}

export function outcome(answer: Answer, reason: string, evidence: Evidence[]): Outcome {
  return { answer, ifAbsent: answer, reason, evidence };
}

export function silence(reason: string): Outcome {
  return { answer: "unknown", ifAbsent: "not met", reason, evidence: [] };
}

export function joinOutcomes(answer: Answer, parts: readonly Outcome[]): Outcome {
  const reason = parts.map((part) => part.reason).join("; ");
  const evidence = parts.flatMap((part) => part.evidence);
  return outcome(answer, reason, evidence);
}

/** Whether a default may stand in: all was read, and nothing was found but what agrees with it beyond doubt. */
export function yieldsTo(result: Outcome, fallback: Answer): boolean {
  if (result.answer !== "unknown" || result.open || result.unread?.length) return false;
  return result.evidence.length === 0 || result.ifAbsent === fallback;
}

const FURTHEST_CUE = 60;

/** A mention, widened to take in the cues and date near it. */
export function quote({ mention, source, period }: ClinicalEvent): Evidence {
  const sentence = source.tagged.sentences[mention.sentence];
  const dated = period.words ?? mention.date;
  const spans = [mention, ...(mention.cues ?? []), ...(dated ? [dated] : [])].filter(
    ({ start, end }) =>
      start >= sentence.start &&
      end <= sentence.end &&
      Math.max(mention.start - end, start - mention.end) <= FURTHEST_CUE,
  );
  return {
    note: source.note,
    start: Math.min(...spans.map(({ start }) => start)),
    end: Math.max(...spans.map(({ end }) => end)),
  };
}

export function citing(answer: Answer, reason: string, events: readonly ClinicalEvent[]): Outcome {
  return outcome(answer, reason, events.map(quote));
}

export const OPPOSITE: Record<Answer, Answer> = { met: "not met", "not met": "met", unknown: "unknown" };

export function negate(result: Outcome): Outcome {
  return { ...result, answer: OPPOSITE[result.answer], ifAbsent: OPPOSITE[result.ifAbsent] };
}

/** Most parts have one reason, and need no splitting. */
function joinReasons(parts: readonly Outcome[]): string {
  const reasons = new Set<string>();
  for (const { reason } of parts) {
    if (reason.includes("; ")) for (const clause of reason.split("; ")) reasons.add(clause);
    else reasons.add(reason);
  }
  return [...reasons].join("; ");
}

/** The outcome of a rule with `parts`, whose reason and evidence are those of the parts that decide it. */
function merge(answer: Answer, ifAbsent: Answer, deciding: readonly Outcome[], parts: readonly Outcome[]): Outcome {
  const quoted = answer === "unknown" ? [] : deciding.filter(({ evidence }) => evidence.length > 0);
  // Each part keeps its newest quotes, so that none crowds out the rest.
  const evidence = deciding.length === 1 ? deciding[0].evidence : [];
  if (deciding.length > 1) for (const part of deciding) evidence.push(...part.evidence.slice(-3));
  const unread = deciding.some((part) => part.unread) ? deciding.flatMap((part) => part.unread ?? []) : undefined;
  const reason = joinReasons(quoted.length > 0 ? quoted : deciding);
  const open = deciding.some((part) => part.open);
  return { answer, ifAbsent, reason, evidence, unread, parts, open, byModel: deciding.some((part) => part.byModel) };
}

function countUp(count: number, parts: readonly Outcome[], key: "answer" | "ifAbsent"): Answer {
  const met = parts.filter((part) => part[key] === "met").length;
  const possible = parts.filter((part) => part[key] !== "not met").length;
  return met >= count ? "met" : possible >= count ? "unknown" : "not met";
}

/** Kleene's three-valued logic: "all" is at least every one, and "any" at least one. */
export function atLeast(count: number, parts: readonly Outcome[]): Outcome {
  const answer = countUp(count, parts, "answer");
  const deciding = answer === "unknown" ? parts : parts.filter((part) => part.answer === answer);
  return merge(answer, countUp(count, parts, "ifAbsent"), deciding, parts);
}

/** The answer of the part whose evidence is in the newest note. Within one day, an answer outweighs a doubt. */
export function byNewest(parts: readonly Outcome[]): Outcome {
  const dateOf = ({ evidence }: Outcome) =>
    evidence.reduce((latest, { note: { date = "" } }) => (date > latest ? date : latest), "");
  const speaking = parts.filter(
    (part) => part.evidence.length > 0 && (part.answer !== "unknown" || part.ifAbsent === "unknown"),
  );
  if (speaking.length === 0) return { ...merge("unknown", "not met", parts, parts), evidence: [] };
  const newestDate = speaking.map(dateOf).sort().at(-1);
  const last = speaking.filter((part) => dateOf(part) === newestDate || dateOf(part) === "");
  const decided = last.filter(({ answer }) => answer !== "unknown");
  const isAgreed = decided.length > 0 && decided.every(({ answer }) => answer === decided[0].answer);
  return isAgreed
    ? merge(decided[0].answer, decided[0].answer, decided, parts)
    : merge("unknown", "unknown", last, parts);
}

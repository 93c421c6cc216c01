import type { Answer } from "../verdict.js";
import type { Outcome } from "./outcome.js";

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
  let met = 0;
  let possible = 0;
  for (const part of parts) {
    if (part[key] === "met") met++;
    if (part[key] !== "not met") possible++;
  }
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

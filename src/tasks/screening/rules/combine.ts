import type { Answer } from "../verdict.js";
import type { Outcome } from "./outcome.js";

const OPPOSITE: Record<Answer, Answer> = { met: "not met", "not met": "met", unknown: "unknown" };

export function negate(result: Outcome): Outcome {
  return { ...result, answer: OPPOSITE[result.answer], ifAbsent: OPPOSITE[result.ifAbsent] };
}

function merge(answer: Answer, ifAbsent: Answer, parts: readonly Outcome[]): Outcome {
  const quoted = answer === "unknown" ? [] : parts.filter(({ evidence }) => evidence.length > 0);
  const reasons = new Set<string>();
  for (const part of quoted.length > 0 ? quoted : parts)
    for (const reason of part.reason.split("; ")) reasons.add(reason);
  // Each part keeps its newest quotes, so that none crowds out the rest.
  const evidence = parts.length === 1 ? parts[0].evidence : [];
  if (parts.length > 1) for (const part of parts) evidence.push(...part.evidence.slice(-3));
  const unread = parts.some((part) => part.unread) ? parts.flatMap((part) => part.unread ?? []) : undefined;
  return { answer, ifAbsent, reason: [...reasons].join("; "), evidence, unread };
}

function countUp(count: number, answers: readonly Answer[]): Answer {
  if (answers.filter((answer) => answer === "met").length >= count) return "met";
  return answers.filter((answer) => answer !== "not met").length >= count ? "unknown" : "not met";
}

/** Kleene's three-valued logic: "all" is at least every one, and "any" at least one. */
export function atLeast(count: number, parts: readonly Outcome[]): Outcome {
  const answer = countUp(
    count,
    parts.map((part) => part.answer),
  );
  const ifAbsent = countUp(
    count,
    parts.map((part) => part.ifAbsent),
  );
  return merge(answer, ifAbsent, answer === "unknown" ? parts : parts.filter((part) => part.answer === answer));
}

/** The answer of the part whose evidence is in the newest note. Within one day, an answer outweighs a doubt. */
export function byNewest(parts: readonly Outcome[]): Outcome {
  const dateOf = ({ evidence }: Outcome) =>
    evidence.reduce((latest, { note: { date = "" } }) => (date > latest ? date : latest), "");
  const speaking = parts.filter(
    (part) => part.evidence.length > 0 && (part.answer !== "unknown" || part.ifAbsent === "unknown"),
  );
  if (speaking.length === 0) return { ...merge("unknown", "not met", parts), evidence: [] };
  const newestDate = speaking.map(dateOf).sort().at(-1);
  const last = speaking.filter((part) => dateOf(part) === newestDate || dateOf(part) === "");
  const decided = last.filter(({ answer }) => answer !== "unknown");
  const isAgreed = decided.length > 0 && decided.every(({ answer }) => answer === decided[0].answer);
  return isAgreed ? merge(decided[0].answer, decided[0].answer, decided) : merge("unknown", "unknown", last);
}

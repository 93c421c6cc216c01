const NUMBER = String.raw`(?<![\p{L}\d.,])\d+(?:[.,]\d+)*`;

/** The 7 of "over 7" and of "7 to 10" is a limit. The 2 of "type 2" is part of a name. */
const LIMIT = new RegExp(
  String.raw`(?<=(?:[<>≤≥=]|\d\s*[-–]|\b(?:between|and|to|than|least|most|over|under|above|below))\s*)${NUMBER}` +
    String.raw`|${NUMBER}(?=\s*(?:%|[-–]\s*\d|to\b))|${NUMBER}\s*(?:hour|day|week|month|year)s?\b`,
  "gu",
);

const FILLER = /^(?:is|this|true|of|the|patient|an|any|has|have|had|does|did|within|in|last|past|previous)$/;

function wordsOf(question: string): string[] {
  const words = question
    .toLowerCase()
    .replace(LIMIT, " ")
    .match(/[\p{L}\d]+|[<>≤≥+]/gu);
  return (words ?? []).filter((word) => !FILLER.test(word));
}

/**
 * "MI within 6 months" and "MI in the past 3 months" are `alike`. One of "Hypertension" and "Pulmonary hypertension"
 * `adds words`, which may or may not change its subject. "Hepatitis B" and "Hepatitis C" are `different`.
 */
export function compareQuestions(one: string, other: string): "alike" | "adds words" | "different" {
  const [fewer, more] = [wordsOf(one), wordsOf(other)].sort((a, b) => a.length - b.length);
  if (fewer.length === 0 || fewer.some((word) => !more.includes(word))) return "different";
  return fewer.join() === more.join() ? "alike" : "adds words";
}

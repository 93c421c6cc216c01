import type { Measurement } from "../../../../mapper/mention.js";
import type { Concept } from "../../../../ontology/concept.js";
import { parseLevel, type Scale } from "../../../../ontology/scales.js";
import { joinRules, type WrittenRule } from "./piece.js";
import type { Vocabulary } from "./vocabulary.js";

/** Levels follow on if no other lies between them: III and IV, or IIIA and IIIB, but not IIIA and IV. */
function followOn(scale: Scale, levels: readonly string[]): boolean {
  const spans = levels.flatMap((level) => parseLevel(scale, level) ?? []);
  return spans.slice(1).every(({ low }, at) => low - spans[at].high <= (Number.isInteger(spans[at].high) ? 1 : 0.11));
}

/** The rule for levels of a scale, which the mapper has read from the words `written`. */
export function levelRule(
  { test, scale, written }: { test: Concept; scale: Scale; written: string },
  { levels = [], low, high, exclusive, of }: Measurement,
  { nameOf }: Vocabulary,
): WrittenRule | undefined {
  const rule = (limits: object) => ({ measurement: nameOf(test), of: of && nameOf(of), ...limits });
  const [first, last] = [levels[0], levels.at(-1)];
  if (high === undefined) return rule({ [exclusive ? "above" : "min"]: first });
  if (low === undefined) return rule({ [exclusive ? "below" : "max"]: last });
  const isRange = levels.length === 2 && !/(?:\bor\b|[,/])[^,/]*$/.test(written);
  if (isRange || followOn(scale, levels)) return rule({ min: first, max: last });
  // In "I-II or IV", the levels do not say which two bound a range.
  if (/[IV\d][A-C]? ?(?:[-–]|to) ?[IV\d]/.test(written)) return undefined;
  return joinRules(
    "any",
    levels.map((level) => rule({ min: level, max: level })),
  );
}

import { type Concept, starterId } from "../../../../ontology/concept.js";
import { labOf, possibleUnits } from "../../../../ontology/labs.js";
import { having, holds, rewrite } from "../../../../text/patterns.js";
import type { Vocabulary } from "./create-vocabulary.js";
import { conceptsOf, joinRules, type Kind, type Limits, type Piece, type WrittenRule } from "./piece.js";

const TESTS = "test ((comma|and|or|slash)+ test)*";
const HIGHEST_GRADE = 5;
const BLOOD_PRESSURE = starterId("blood pressure");
const ALCOHOL_USE = starterId("alcohol use");

function measurementRule(test: Concept, limits: Limits, { nameOf }: Vocabulary): WrittenRule | undefined {
  const lab = labOf(test);
  const amounts = Object.values(limits);
  const [{ unit: written }] = amounts;
  if (!lab || test.codes.includes(BLOOD_PRESSURE)) return undefined;
  if (amounts.some(({ unit, time }) => time || unit !== written)) return undefined;
  // Only a score is ever asked for exactly. "Hemoglobin = 9" has lost its ≥ or ≤.
  if (limits.min && limits.min.value === limits.max?.value && lab.plausible.high > HIGHEST_GRADE) return undefined;
  const values = amounts.map(({ value }) => value);
  const isRelative = written === "ULN" || written === "LLN";
  const [unit, other] = isRelative ? [written] : possibleUnits(lab, written, values).map(({ name }) => name);
  // A missing unit is inferred only where one alone is plausible.
  if (unit === undefined || other !== undefined) return undefined;
  const bounds = Object.entries(limits).map(([side, { value }]) => [side, value]);
  return { measurement: nameOf(test), ...Object.fromEntries(bounds), unit: unit || undefined };
}

/** Reduces tests with their limits or results to pieces with the role `rule`. */
export function readTests(quantities: readonly Piece[], kind: Kind, vocabulary: Vocabulary): Piece[] {
  function forEachTest(match: Piece[], ruleFor: (test: Concept) => WrittenRule | undefined) {
    const tests = match.slice(
      match.findIndex(({ role }) => role === "test"),
      match.findLastIndex(({ role }) => role === "test"),
    );
    if (holds(tests, "and") && holds(tests, "or")) return undefined;
    // "AST/ALT" must both be in order, and either out of order excludes.
    const isAny = holds(tests, "or") || (kind === "exclusion" && !holds(tests, "and"));
    const rule = joinRules(isAny ? "any" : "all", conceptsOf(match).map(ruleFor));
    return rule && { role: "rule", rule };
  }

  let pieces = rewrite(quantities, "test range slash amount", ([test, { limits = {} }, , { amount }]) => {
    const [[side, systolic], other] = Object.entries(limits);
    if (other || !amount || !conceptsOf([test])[0].codes.includes(BLOOD_PRESSURE)) return undefined;
    const parts = [
      { measurement: "systolic blood pressure", [side]: systolic.value },
      { measurement: "diastolic blood pressure", [side]: amount.value },
    ];
    return { role: "rule", rule: joinRules(side === "min" || side === "above" ? "any" : "all", parts) };
  });
  // In "more than 14 drinks a week", only the unit names the test.
  pieces = rewrite(pieces, "(?<!test|test means) (drinks|concept)? range", (match) => {
    const [range] = having(match, "range");
    const { alcoholIntake } = vocabulary;
    const isOfDrinks = Object.values(range.limits ?? {}).some(({ unit }) => unit?.includes("drink"));
    if (!alcoholIntake || !isOfDrinks || conceptsOf(match).some(({ codes }) => !codes.includes(ALCOHOL_USE)))
      return undefined;
    return [{ start: range.start, end: range.end, role: "test", concepts: [alcoholIntake] }, range];
  });
  pieces = rewrite(pieces, `${TESTS} (means|must)? range (or range)?`, (match) => {
    const ranges = having(match, "range").map(({ limits = {} }) => limits);
    const [unit] = ranges.flatMap((limits) => Object.values(limits).flatMap(({ unit }) => unit ?? []));
    // "Below 3.5 or above 5.5 mEq/L" gives its unit once.
    const withUnit = (limits: Limits) =>
      Object.fromEntries(Object.entries(limits).map(([side, amount]) => [side, { unit, ...amount }]));
    if (kind === "exclusion" && holds(match, "must")) return undefined;
    return forEachTest(match, (test) =>
      joinRules(
        "any",
        ranges.map((limits) => measurementRule(test, withUnit(limits), vocabulary)),
      ),
    );
  });
  pieces = rewrite(pieces, `(high|low) ${TESTS}`, (match) =>
    forEachTest(
      match,
      (test) => labOf(test)?.normal && { measurement: vocabulary.nameOf(test), abnormal: match[0].role },
    ),
  );
  pieces = rewrite(
    pieces,
    `(positive|negative) ${TESTS} vague? | ${TESTS} to? positive* to? (positive|negative)`,
    (match) => {
      const is = holds(match, "negative") ? "negative" : "positive";
      // "Negative for A or B" is negative for both.
      const listed =
        is === "negative" ? match.map((piece) => (piece.role === "or" ? { ...piece, role: "and" } : piece)) : match;
      const ruleFor = (test: Concept) => ({ result: vocabulary.nameOf(test), is });
      const read = forEachTest(listed, ruleFor);
      return read && { ...read, role: "result" };
    },
  );
  // "HIV positive" names the infection, and no test.
  pieces = rewrite(pieces, "concept to? positive | positive concept", (match) => {
    const [concept] = having(match, "concept");
    return conceptsOf(match).every((one) => vocabulary.hasCourse(one, "lasting")) ? concept : undefined;
  });
  // "Stage IV lung cancer" and "HER2-positive breast cancer" each ask for two things.
  pieces = rewrite(pieces, "(level|result) concept | concept (level | open level close)", (match) => {
    const [[disease], [{ rule }]] = [having(match, "concept"), having(match, "level", "result")];
    return { ...disease, rule };
  });
  return rewrite(pieces, "level|result", ([{ rule }]) => ({ role: "rule", rule }));
}

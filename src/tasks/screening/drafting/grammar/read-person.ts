import { DAYS_IN } from "../../../../text/duration.js";
import { type Amount, having, holds, joinRules, type Limits, type Piece, rewrite } from "./piece.js";

const ADULT_AGE = 18;
const OLDEST = 150;
const PERSON = "(adult|child|lifestage|female|male|anysex)";
const RANGES = "range ((or|and) age? range)?";

const inYears = ({ value, time = "year" }: Amount, more = 0) =>
  Number((time === "month" ? (value + more) / 12 : ((value + more) * DAYS_IN[time]) / DAYS_IN.year).toFixed(4));

function ageRule(limits: Limits = {}) {
  const { min, above, max, below } = limits;
  const amounts = Object.values(limits);
  // "Age = 18" has lost its ≥ or ≤.
  if (
    (min && min.value === max?.value && min.time === max.time) ||
    amounts.some((amount) => amount.unit || inYears(amount) > OLDEST)
  )
    return undefined;
  const isInYears = amounts.every(({ time = "year" }) => time === "year");
  // Ages count completed units, so "up to 17 months" runs until the 18th is complete.
  const age = isInYears
    ? { min: min?.value, above: above?.value, max: max?.value, below: below?.value }
    : { min: min ? inYears(min) : above && inYears(above, 1), below: below ? inYears(below) : max && inYears(max, 1) };
  return { age };
}

function toAge(match: Piece[]) {
  const ranges = having(match, "range");
  // "Under 18 and over 75" can only mean either.
  const rule = joinRules(
    "any",
    ranges.map(({ limits }) => ageRule(limits)),
  );
  return rule && { role: "years", rule };
}

/** Reduces ages and sexes to pieces with the roles `years` and `sex`. */
export function readPerson(quantities: readonly Piece[]): Piece[] {
  let pieces = rewrite(quantities, "open age? range age? close", (match) => match.slice(1, -1));
  pieces = rewrite(pieces, `age means? ${RANGES} age?`, toAge);
  pieces = rewrite(pieces, `${RANGES} age?`, (match) =>
    match.some(({ role, isAge }) => isAge || role === "age") ? toAge(match) : undefined,
  );
  // With no word for age, it must open the criterion and stand clear: "over 2 years of diabetes" is none.
  pieces = rewrite(
    pieces,
    `(?<=^ (must|with|comma|${PERSON})*) ${RANGES} (?=$|with|comma|and|stop|anchor)`,
    (match) => {
      const isInYears = Object.values(match[0].limits ?? {}).some(({ time }) => time === "year");
      return isInYears || holds(pieces, `${PERSON} range | ^ must? range stop? $`) ? toAge(match) : undefined;
    },
  );
  const hasAge = holds(pieces, "years");
  // "Adult polycystic kidney disease" says nothing of age.
  pieces = rewrite(pieces, "(adult|child|lifestage) (?!concept)", ([{ role }]) => {
    if (hasAge) return [];
    if (role === "lifestage") return undefined;
    return { role: "years", rule: { age: role === "adult" ? { min: ADULT_AGE } : { below: ADULT_AGE } } };
  });
  return rewrite(pieces, "female|male", ([{ role }]) => ({ role: "sex", rule: { sex: role } }));
}

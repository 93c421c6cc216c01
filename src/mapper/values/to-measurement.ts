import { starterId } from "../../ontology/concept.js";
import { allLabs, findUnit, type Lab, type LabUnit, possibleUnits, toStandardUnit } from "../../ontology/labs.js";
import { isHalfOf, isMassOrConcentration, unitKey } from "../../ontology/units.js";
import { applyComparator } from "../../text/read-quantity.js";
import type { Span } from "../../text/span.js";
import type { Measurement } from "../mention.js";
import type { WrittenValue } from "./read-value.js";
import { valuePhrases } from "./value-words.js";

const finite = (value: number, unit: LabUnit) => (Number.isFinite(value) ? toStandardUnit(value, unit) : undefined);

function testsListed(list: string): (lab: Lab) => boolean {
  const ids = valuePhrases(list).map(starterId);
  return (lab) => ids.some((id) => allLabs().get(id) === lab);
}

const isHigherBetter = testsListed("higher is better");
const isLowerBetter = testsListed("lower is better");
const isAlsoAmount = testsListed("also an amount");
const isWeighedInKilograms = testsListed("not in grams");

const DOSE_UNITS = valuePhrases("dose unit");

/** A result with no value still stands as the latest, so that an older one does not decide. */
const UNREAD = { low: -Infinity, high: Infinity };

/** "2 or worse" is 2 or more on the ECOG scale, but "60 or worse" is 60 or less on Karnofsky's. */
function withDirection(lab: Lab, value: WrittenValue): { low: number; high: number } {
  if (value.comparator !== "worse" && value.comparator !== "better") return value;
  if (!isHigherBetter(lab) && !isLowerBetter(lab)) return UNREAD;
  return applyComparator(value, isHigherBetter(lab) === (value.comparator === "better") ? "min" : "max");
}

/** The units of which `name` is one half, and which make `written` plausible. */
function completeUnit(lab: Lab, name: string, written: number): LabUnit[] {
  const wholes = lab.units.filter((unit) => isHalfOf(name, unit.name));
  const usual = wholes.filter(({ impliable }) => impliable);
  const units = (usual.length > 0 ? usual : wholes).map((unit) => ({ ...unit, impliable: true }));
  return possibleUnits({ ...lab, units }, undefined, [written]);
}

function isNormal({ normal }: Lab, value: number): boolean {
  return normal !== undefined && value >= normal.low && value <= normal.high;
}

/** The units that a number may be in. "unread" says that it may be a result, but its unit does not tell which. */
function unitsOf(lab: Lab, written: number, { unit: name, hasDivisor }: WrittenValue): LabUnit[] | "unread" {
  if (name !== undefined && isWeighedInKilograms(lab) && unitKey(name) === "g") return "unread";
  if (name === undefined || findUnit(lab, name)) return possibleUnits(lab, name, [written]);
  // "For his LDL, 40 mg of atorvastatin" and "a hemoglobin drop of 3 g" are no results.
  if (hasDivisor || (!isAlsoAmount(lab) && DOSE_UNITS.includes(name.toLowerCase()))) return [];
  const units = completeUnit(lab, name, written);
  // "Potassium 10 mEq" may be a dose, unless the number is a normal result as it stands. Nothing is dosed in ng.
  const mayBeDose = isAlsoAmount(lab) && isMassOrConcentration(name) && !/[/%]|^ng$/.test(unitKey(name));
  if (units.length > 0) return mayBeDose && !(isNormal(lab, written) && units[0].factor === 1) ? "unread" : units;
  // "Hemoglobin 9.5 mg/dL".
  const isMisnamed = !mayBeDose && isMassOrConcentration(name) && isMassOrConcentration(lab.units[0].name);
  return isMisnamed && possibleUnits(lab, undefined, [written]).length > 0 ? "unread" : [];
}

/** A written value in the test's standard unit, or undefined where it cannot be a result of this test. */
export function toMeasurement(
  lab: Lab,
  value: WrittenValue,
  span: Span,
  reference?: WrittenValue,
): Measurement | undefined {
  const written = Number.isFinite(value.low) ? value.low : value.high;
  const units = unitsOf(lab, written, value.unit === undefined && reference ? reference : value);
  if (units === "unread") return { start: span.start, end: span.end };
  if (units.length === 0) return undefined;
  const known = units.length === 1;
  const unit = known ? units[0] : lab.units[0];
  const { low, high } = withDirection(lab, value);
  return {
    start: span.start,
    end: span.end,
    low: finite(low, unit),
    high: finite(high, unit),
    exclusive: value.exclusive || undefined,
    unit: known ? lab.units[0].name : undefined,
    flag: undefined,
    reference: reference && { low: finite(reference.low, unit), high: finite(reference.high, unit) },
    goal: undefined,
    levels: value.levels,
    date: undefined,
  };
}

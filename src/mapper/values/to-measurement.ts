import { findUnit, type Lab, type LabUnit, possibleUnits, toStandardUnit } from "../../ontology/labs.js";
import { isHalfOf, isMassOrConcentration, unitKey } from "../../ontology/units.js";
import { applyComparator } from "../../text/read-quantity.js";
import type { Span } from "../../text/span.js";
import type { Measurement } from "../mention.js";
import { STRANGE_UNIT, type WrittenValue } from "./read-value.js";
import { testsListed, valuePhrases } from "./value-words.js";

const finite = (value: number, unit: LabUnit) => (Number.isFinite(value) ? toStandardUnit(value, unit) : undefined);

const isHigherBetter = testsListed("higher is better");
const isLowerBetter = testsListed("lower is better");
const isAlsoAmount = testsListed("also an amount");
const isWeighedInKilograms = testsListed("not in grams");
const isCountedInHundreds = testsListed("in hundreds");

const DOSE_UNITS = valuePhrases("dose unit");
const PER_VOLUME = /\/(?:[dmun]?l|mm3)$/;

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

/** How many times too high or too low a value is. */
function timesAbnormal({ normal }: Lab, value: number): number {
  return normal ? Math.max(1, value / normal.high, normal.low / value) : 1;
}

/** Whether results in a unit are whole numbers, as they are in cells per microliter, umol/L, or mg/dL of glucose. */
const isWhole = ({ normal }: Lab, { factor, offset }: LabUnit) =>
  factor < 0.1 || (offset === 0 && normal !== undefined && normal.high / factor >= 100 && normal.high / normal.low < 3);

/** A test that spans a hundredfold, as cell counts do, has no firm floor. Sodium and temperature have. */
const isOpenEnded = ({ plausible: { low, high } }: Lab): boolean => low > 0 && high >= 100 * low;

/** A concentration with its unit is believed beyond the plausible limits, unless the unit looks like a slip: "platelets 250/uL". */
function isBelievable(lab: Lab, written: number, unit: LabUnit): boolean {
  const { low, high } = lab.plausible;
  const value = toStandardUnit(written, unit);
  if (value >= low && value <= high) return true;
  const isNear = value >= (isOpenEnded(lab) ? 0 : 0.7 * low) && value <= 1.3 * high;
  return isNear && lab.units[0].name.includes("/") && possibleUnits(lab, undefined, [written]).length === 0;
}

/** The units that a bare number may be in, by its size and its form. */
function impliedUnits(lab: Lab, written: number, hasDecimals = !Number.isInteger(written)): LabUnit[] {
  const usual = possibleUnits(lab, undefined, [written]);
  if (usual.length === 1 && !lab.units.some((unit) => unit.isUsualElsewhere)) return usual;
  const abnormality = (unit: LabUnit) => timesAbnormal(lab, toStandardUnit(written, unit));
  const elsewhere = lab.units.filter((unit) => unit.isUsualElsewhere).map((unit) => ({ ...unit, impliable: true }));
  const others = possibleUnits({ ...lab, units: elsewhere }, undefined, [written]).filter((other) =>
    usual.every((unit) => abnormality(other) < abnormality(unit)),
  );
  const units = [...usual, ...others];
  // "ANC 0.0" and "WBC 0.05" are too low for any unit, and least so for the standard one.
  if (units.length === 0)
    return isOpenEnded(lab) && written >= 0 && written < Math.min(1, lab.plausible.low) ? [lab.units[0]] : [];
  const isOdd = (unit: LabUnit) => hasDecimals || (isCountedInHundreds(lab) && unit.factor < 1 && written % 100 !== 0);
  const likely = units.filter((unit) => !isOdd(unit) || !isWhole(lab, unit));
  return likely.length > 0 ? likely : units;
}

/** The units that a number may be in. "unread" says that it may be a result, but its unit does not tell which. */
function unitsOf(
  lab: Lab,
  written: number,
  { unit: name, hasDivisor, hasDecimals }: WrittenValue,
): LabUnit[] | "unread" {
  if (name === undefined) return impliedUnits(lab, written, hasDecimals);
  if (name === STRANGE_UNIT || (isWeighedInKilograms(lab) && unitKey(name) === "g")) return "unread";
  const named = findUnit(lab, name);
  if (named) return isBelievable(lab, written, named) ? [named] : "unread";
  // "For his LDL, 40 mg of atorvastatin" and "a hemoglobin drop of 3 g" are no results.
  if (hasDivisor || (!isAlsoAmount(lab) && DOSE_UNITS.includes(name.toLowerCase()))) return [];
  const units = completeUnit(lab, name, written);
  // "Potassium 10 mEq" may be a dose, unless the number is a normal result as it stands. Nothing is dosed in ng.
  const mayBeDose = isAlsoAmount(lab) && isMassOrConcentration(name) && !/[/%]|^ng$/.test(unitKey(name));
  if (units.length > 0) return mayBeDose && !(isNormal(lab, written) && units[0].factor === 1) ? "unread" : units;
  // "Hemoglobin 9.5 mg/dL".
  const isMisnamed = !mayBeDose && isMassOrConcentration(name) && isMassOrConcentration(lab.units[0].name);
  const isLevel = PER_VOLUME.test(unitKey(name)) && PER_VOLUME.test(unitKey(lab.units[0].name));
  return isLevel || (isMisnamed && possibleUnits(lab, undefined, [written]).length > 0) ? "unread" : [];
}

/** "Bilirubin 12 (3-21)" is in the unit in which that range is about the normal one. */
function fittingReference(lab: Lab, units: LabUnit[], { high }: WrittenValue): LabUnit[] {
  const ratio = (unit: LabUnit) => toStandardUnit(high, unit) / (lab.normal?.high ?? Number.NaN);
  const fitting = units.filter((unit) => ratio(unit) > 0.5 && ratio(unit) < 2);
  return fitting.length > 0 ? fitting : units;
}

export const mayBeResult = (lab: Lab, value: WrittenValue): boolean =>
  toMeasurement(lab, value, { start: 0, end: 0 }) !== undefined;

/** A written value in the test's standard unit, or undefined where it cannot be a result of this test. */
export function toMeasurement(
  lab: Lab,
  value: WrittenValue,
  span: Span,
  reference?: WrittenValue,
): Measurement | undefined {
  const written = Number.isFinite(value.low) ? value.low : value.high;
  const implied = unitsOf(lab, written, value.unit === undefined && reference?.unit ? reference : value);
  const units = implied !== "unread" && reference ? fittingReference(lab, implied, reference) : implied;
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
    possible: known ? undefined : units.map((each) => ({ low: finite(low, each), high: finite(high, each) })),
    perhaps: undefined,
    timing: undefined,
    unordered: undefined,
    provoked: undefined,
    flag: undefined,
    reference: reference && { low: finite(reference.low, unit), high: finite(reference.high, unit) },
    goal: undefined,
    levels: value.levels,
    date: undefined,
  };
}

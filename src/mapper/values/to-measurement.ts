import { type Lab, type LabUnit, possibleUnits, toStandardUnit } from "../../ontology/labs.js";
import { applyComparator } from "../../text/read-quantity.js";
import type { Span } from "../../text/span.js";
import type { Measurement } from "../mention.js";
import type { WrittenValue } from "./read-value.js";

const finite = (value: number, unit: LabUnit) => (Number.isFinite(value) ? toStandardUnit(value, unit) : undefined);

/** Whether results get worse upwards from `value`. Undefined where the normal range does not show it. */
function isHigherWorse({ normal, plausible }: Lab, value: number): boolean | undefined {
  if (!normal) return undefined;
  if (value > normal.high || value < normal.low) return value > normal.high;
  if (normal.low <= plausible.low) return true;
  return normal.high >= plausible.high ? false : undefined;
}

/** "2 or worse" is 2 or more on the ECOG scale, but "60 or worse" is 60 or less on Karnofsky's. */
function withDirection(lab: Lab, value: WrittenValue, unit: LabUnit | undefined): WrittenValue {
  if (value.comparator !== "worse" && value.comparator !== "better") return value;
  const isUpwards = unit && isHigherWorse(lab, toStandardUnit(value.low, unit));
  if (isUpwards === undefined) return { ...value, low: -Infinity, high: Infinity };
  return applyComparator(value, isUpwards === (value.comparator === "worse") ? "min" : "max");
}

/** A written value in the test's standard unit, or undefined where it cannot be a result of this test. */
export function toMeasurement(
  lab: Lab,
  value: WrittenValue,
  span: Span,
  reference?: WrittenValue,
): Measurement | undefined {
  const written = Number.isFinite(value.low) ? value.low : value.high;
  const units = possibleUnits(lab, value.unit ?? reference?.unit, [written]);
  if (units.length === 0) return undefined;
  const known = units.length === 1;
  const unit = known ? units[0] : lab.units[0];
  const { low, high } = withDirection(lab, value, known ? unit : undefined);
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

import { type Lab, toStandardUnit, unitKey } from "../../../../ontology/labs.js";

/** As `unitKey`, and blind to how registries write powers and counts: "× 109/L" is "10^9/L", "cells/mm³" is "/mm3". */
export function looseUnitKey(name: string): string {
  return unitKey(name.normalize("NFKC"))
    .replace(/^[x×*](?=10)|\^|^cells(?=\/)/g, "")
    .replace(/^10[e*]/, "10")
    .replace(/\/(?:mcl|microliter|microl|cumm|cmm)$/, "/ul")
    .replace(/^(.+)per(?=[a-z])/, "$1/");
}

/** The test's own name for the unit of `values`. A missing unit is inferred only where one alone is plausible. */
export function unitFor(lab: Lab, written: string | undefined, values: readonly number[]): string | undefined {
  const fitting = lab.units.filter(
    (unit) =>
      (written === undefined ? unit.impliable : looseUnitKey(unit.name) === written) &&
      values.every((value) => {
        const standard = toStandardUnit(value, unit);
        return standard >= lab.plausible.low && standard <= lab.plausible.high;
      }),
  );
  return fitting.every(({ factor }) => factor === fitting[0].factor) ? fitting[0]?.name : undefined;
}

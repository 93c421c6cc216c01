import { z } from "zod";
import { createKindTest, createSiteTest } from "../../../ontology/create-kind-test.js";
import { findUnit, type Lab, labOf, toStandardUnit } from "../../../ontology/labs.js";
import { parseLevel, type Scale } from "../../../ontology/scales.js";
import type { Path, YamlSource } from "../../../platform/yaml/yaml-source.js";
import type { Interval } from "../interval.js";
import type { ConceptSets } from "./concept-sets.js";
import type { MeasurementRule, NamedSet } from "./protocol.js";
import { BOUNDS, type RULES } from "./schema.js";

type Written = z.output<typeof RULES.measurement>;
type Bounds = Partial<Record<keyof typeof BOUNDS, number>>;

const LIMIT_WORDS = { min: "at least", above: "above", max: "at most", below: "below" } as const;
const LIMITS = Object.keys(LIMIT_WORDS) as (keyof Bounds)[];
const NORMAL_LIMITS: Record<string, "high" | "low" | undefined> = { ULN: "high", LLN: "low" };

export function toInterval({ min, max, above, below }: Bounds, path: Path, source: YamlSource): Interval {
  if ((min !== undefined && above !== undefined) || (max !== undefined && below !== undefined)) {
    source.refuse(path, "give min or above, and max or below, but not both of a pair.");
  }
  if ((min ?? above ?? max ?? below) === undefined) source.refuse(path, "give a limit: min, max, above or below.");
  const low = min ?? above ?? Number.NEGATIVE_INFINITY;
  const high = max ?? below ?? Number.POSITIVE_INFINITY;
  if (low > high) source.refuse(path, `nothing lies from ${low} up to ${high}.`);
  return { low, high, lowOpen: above !== undefined, highOpen: below !== undefined };
}

function compileLevels(rule: Written, scale: Scale, { plausible }: Lab, path: Path, source: YamlSource) {
  const bounds: Bounds = {};
  const words: string[] = [];
  for (const limit of LIMITS) {
    const written = rule[limit];
    if (written === undefined) continue;
    const level = parseLevel(scale, written);
    if (level?.written !== written || level.low < plausible.low || level.high > plausible.high) {
      source.refuse(
        [...path, limit],
        `${written} is no level of ${scale.name}. See docs/reference/criteria.md for its levels.`,
      );
    }
    bounds[limit] = limit === "min" || limit === "below" ? level.low : level.high;
    words.push(`${LIMIT_WORDS[limit]} ${written}`);
  }
  return { range: toInterval(bounds, path, source), levels: words.join(" and ") };
}

function compileNumbers(rule: Written, { name }: NamedSet, labs: Lab[], path: Path, source: YamlSource) {
  const [lab] = labs;
  const bounds = source.check(z.object(BOUNDS), rule, path);
  const hasLimit = LIMITS.some((limit) => bounds[limit] !== undefined);
  const relativeTo = NORMAL_LIMITS[rule.unit?.toUpperCase().replace(/^[X×] ?/, "") ?? ""];
  if (relativeTo) {
    if (rule.abnormal) source.refuse(path, `abnormal does not go with a limit in ${rule.unit}.`);
    if (labs.some(({ normal }) => !normal?.[relativeTo]))
      source.refuse([...path, "unit"], `"${name}" has no ${rule.unit} in ontology/lab/. Give the limit as a value.`);
    return { range: toInterval(bounds, path, source), relativeTo };
  }
  if (labs.some((other) => other.units[0].name !== lab.units[0].name)) {
    source.refuse(path, `the tests in "${name}" have different units. Give each its own rule.`);
  }
  if (!hasLimit && rule.abnormal && lab.normal) {
    const outside = rule.abnormal === "high" ? { above: lab.normal.high } : { below: lab.normal.low };
    return { range: toInterval(outside, path, source) };
  }
  const names = lab.units.map((unit) => unit.name).join(", ");
  const hasRivals = lab.units.some((unit) => unit.impliable && unit.factor !== 1);
  if (rule.unit === undefined && hasRivals && hasLimit)
    source.refuse(path, `say which unit the limit is in: ${names}.`);
  const unit = rule.unit === undefined ? lab.units[0] : findUnit(lab, rule.unit);
  if (!unit) source.refuse([...path, "unit"], `"${name}" is not measured in ${rule.unit}. Its units: ${names}.`);
  const range = toInterval(bounds, path, source);
  return { range: { ...range, low: toStandardUnit(range.low, unit), high: toStandardUnit(range.high, unit) } };
}

export function compileMeasurement(rule: Written, set: NamedSet, path: Path, source: YamlSource, sets: ConceptSets) {
  const labs = set.roots.flatMap((root) => labOf(root) ?? []);
  if (labs.length === 0) {
    source.refuse(path, `"${set.name}" is no test with a numeric result. The tests are in ontology/lab/.`);
  }
  const scale = labs.find((lab) => lab.scale)?.scale;
  if (scale && labs.length > 1) source.refuse(path, `give ${scale.name} a rule of its own.`);
  if (rule.of !== undefined && !/^(cancer stage|. category)$/.test(scale?.name ?? "")) {
    source.refuse([...path, "of"], "of goes only with cancer stage and the T, N and M categories.");
  }
  return {
    kind: "measurement",
    set,
    ...(scale ? compileLevels(rule, scale, labs[0], path, source) : compileNumbers(rule, set, labs, path, source)),
    of:
      rule.of === undefined
        ? undefined
        : { set: sets.resolve(rule.of, [...path, "of"]), isSited: createSiteTest(sets.ontology) },
    raisedBy: scale?.raisedBy.length
      ? { has: createKindTest(sets.ontology, scale.raisedBy), top: labs[0].plausible.high }
      : undefined,
  } satisfies Omit<MeasurementRule, "which">;
}

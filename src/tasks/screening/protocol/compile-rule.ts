import { z } from "zod";
import { createKindTest, createSiteTest } from "../../../ontology/hierarchy.js";
import { findUnit, type Lab, labOf, toStandardUnit } from "../../../ontology/labs.js";
import { parseLevel, type Scale } from "../../../ontology/scales.js";
import { LIMITS, over } from "../../../platform/limits.js";
import type { Path, YamlSource } from "../../../platform/yaml/yaml-source.js";
import { drugKindsOf } from "../../../timeline/drug-kinds.js";
import type { Interval } from "../interval.js";
import { ANY_DRUG, type ConceptSets } from "./concept-sets.js";
import type { MeasurementRule, NamedSet, Rule } from "./protocol.js";
import { BOUNDS, RULES } from "./schema.js";

type Written = z.output<typeof RULES.measurement>;
type Bounds = Partial<Record<keyof typeof BOUNDS, number>>;

const LIMIT_WORDS = { min: "at least", above: "above", max: "at most", below: "below" } as const;
const LIMIT_KEYS = Object.keys(LIMIT_WORDS) as (keyof Bounds)[];
const NORMAL_LIMITS: Record<string, "high" | "low" | undefined> = { ULN: "high", LLN: "low" };

function toInterval({ min, max, above, below }: Bounds, path: Path, source: YamlSource): Interval {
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
  for (const limit of LIMIT_KEYS) {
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
  const hasLimit = LIMIT_KEYS.some((limit) => bounds[limit] !== undefined);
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

function compileMeasurement(rule: Written, set: NamedSet, path: Path, source: YamlSource, sets: ConceptSets) {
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

type Kind = keyof typeof RULES;
type CheckedRule = { [Key in Kind]: z.output<(typeof RULES)[Key]> & { kind: Key } }[Kind];

const KINDS = Object.keys(RULES) as Kind[];

/** Compiles a criterion's rule, and adds each concept set that it looks for to `used`. */
export function compileRule(
  written: unknown,
  at: Path,
  source: YamlSource,
  sets: ConceptSets,
  used: Set<NamedSet>,
): Rule {
  function compile(value: unknown, path: Path, depth: number): Rule {
    if (depth > LIMITS.ruleNesting.most) source.refuse(path, `rules are nested ${over(LIMITS.ruleNesting)}.`);
    const kinds = typeof value === "object" && value !== null ? KINDS.filter((kind) => kind in value) : [];
    if (kinds.length !== 1) source.refuse(path, `a rule needs exactly one of: ${KINDS.join(", ")}.`);
    const [key] = kinds;
    const rule = { ...source.check(RULES[key], value, path), kind: key } as CheckedRule;
    const setAt = (set: unknown, ...keys: Path): NamedSet => {
      const resolved = sets.resolve(set, [...path, ...keys]);
      used.add(resolved);
      return resolved;
    };
    const neighbours = ({ near, notNear }: { near?: unknown; notNear?: unknown }) => ({
      near: near === undefined ? undefined : sets.neighbour(near, [...path, "near"]),
      notNear: notNear === undefined ? undefined : sets.neighbour(notNear, [...path, "notNear"]),
    });
    const children = (rules: unknown[], under: string = key) =>
      rules.map((rule, position) => compile(rule, [...path, under, position], depth + 1));

    switch (rule.kind) {
      case "mention":
        if (rule.happenedWithin && (rule.within || rule.current))
          source.refuse(path, "happenedWithin goes with neither within nor current.");
        return { ...rule, ...neighbours(rule), set: setAt(rule.mention, key) };
      case "medication":
        return { ...rule, ...neighbours(rule), set: setAt(rule.medication, key), kinds: drugKindsOf(sets.ontology) };
      case "allergy":
        return { ...rule, set: rule.allergy === ANY_DRUG.name ? ANY_DRUG : setAt(rule.allergy, key) };
      case "measurement":
        return { ...rule, ...compileMeasurement(rule, setAt(rule.measurement, key), path, source, sets) };
      case "result": {
        const set = setAt(rule.result, key);
        if (set.roots.some(({ group }) => group !== "lab"))
          source.refuse(path, `"${set.name}" is no test. The tests are in ontology/lab/; for a disorder, use mention.`);
        return { ...rule, set };
      }
      case "age":
        return { ...rule, range: toInterval(rule.age, path, source) };
      case "sex":
        return rule;
      case "question":
        if (path.includes("newest"))
          source.refuse(path, "a question cannot be a part of newest, since nothing dates it until it is answered.");
        return { ...rule, sets: (rule.concepts ?? []).map((set, entry) => setAt(set, "concepts", entry)) };
      case "not":
        return { ...rule, rule: compile(rule.not, [...path, key], depth + 1) };
      case "all":
        return { ...rule, kind: "atLeast", count: rule.all.length, rules: children(rule.all) };
      case "any":
        return { ...rule, kind: "atLeast", count: 1, rules: children(rule.any) };
      case "atLeast":
        if (rule.atLeast > rule.of.length)
          source.refuse(path, `${rule.atLeast} of ${rule.of.length} rules can never hold.`);
        return { ...rule, count: rule.atLeast, rules: children(rule.of, "of") };
      case "newest":
        return { ...rule, rules: children(rule.newest) };
    }
  }

  return compile(written, at, 1);
}

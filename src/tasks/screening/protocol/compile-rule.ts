import { LIMITS, over } from "../../../platform/limits.js";
import type { Path, YamlSource } from "../../../platform/yaml/yaml-source.js";
import { compileMeasurement, toInterval } from "./compile-measurement.js";
import { ANY_DRUG, type ConceptSets } from "./concept-sets.js";
import type { NamedSet, Rule } from "./protocol.js";
import { RULES } from "./schema.js";

const KINDS = Object.keys(RULES) as (keyof typeof RULES)[];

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
    const [kind] = kinds;
    const neighbour = (key: string, set: unknown) =>
      set === undefined ? undefined : sets.neighbour(set, [...path, key]);
    const mainSet = (set: unknown): NamedSet => {
      const resolved = sets.resolve(set, [...path, kind]);
      used.add(resolved);
      return resolved;
    };
    const neighbours = (rule: { near?: unknown; notNear?: unknown }) => ({
      near: neighbour("near", rule.near),
      notNear: neighbour("notNear", rule.notNear),
    });
    const children = (key: string, rules: unknown[]) =>
      rules.map((rule, position) => compile(rule, [...path, key, position], depth + 1));

    switch (kind) {
      case "mention": {
        const rule = source.check(RULES.mention, value, path);
        if (rule.happenedWithin && (rule.within || rule.current))
          source.refuse(path, "happenedWithin goes with neither within nor current.");
        return {
          ...rule,
          ...neighbours(rule),
          kind,
          set: mainSet(rule.mention),
        };
      }
      case "medication": {
        const rule = source.check(RULES.medication, value, path);
        return { ...rule, ...neighbours(rule), kind, set: mainSet(rule.medication) };
      }
      case "allergy": {
        const rule = source.check(RULES.allergy, value, path);
        return { ...rule, kind, set: rule.allergy === ANY_DRUG.name ? ANY_DRUG : mainSet(rule.allergy) };
      }
      case "measurement": {
        const rule = source.check(RULES.measurement, value, path);
        return { ...rule, ...compileMeasurement(rule, mainSet(rule.measurement), path, source, sets) };
      }
      case "result": {
        const rule = source.check(RULES.result, value, path);
        const set = mainSet(rule.result);
        if (set.roots.some(({ group }) => group !== "lab"))
          source.refuse(path, `"${set.name}" is no test. The tests are in ontology/lab/; for a disorder, use mention.`);
        return { ...rule, kind, set };
      }
      case "age": {
        const rule = source.check(RULES.age, value, path);
        return { ...rule, kind, range: toInterval(rule.age, path, source) };
      }
      case "sex":
        return { ...source.check(RULES.sex, value, path), kind };
      case "question": {
        const { concepts = [], ...rule } = source.check(RULES.question, value, path);
        if (path.includes("newest"))
          source.refuse(path, "a question cannot be a part of newest, since nothing dates it until it is answered.");
        const named = concepts.map((set, entry) => sets.resolve(set, [...path, "concepts", entry]));
        for (const set of named) used.add(set);
        return { ...rule, kind, sets: named };
      }
      case "not": {
        const rule = source.check(RULES.not, value, path);
        return { ...rule, kind, rule: compile(rule.not, [...path, kind], depth + 1) };
      }
      case "all": {
        const rule = source.check(RULES.all, value, path);
        return { ...rule, kind: "atLeast", count: rule.all.length, rules: children(kind, rule.all) };
      }
      case "any": {
        const rule = source.check(RULES.any, value, path);
        return { ...rule, kind: "atLeast", count: 1, rules: children(kind, rule.any) };
      }
      case "atLeast": {
        const rule = source.check(RULES.atLeast, value, path);
        if (rule.atLeast > rule.of.length)
          source.refuse(path, `${rule.atLeast} of ${rule.of.length} rules can never hold.`);
        return { ...rule, kind, count: rule.atLeast, rules: children("of", rule.of) };
      }
      case "newest": {
        const rule = source.check(RULES.newest, value, path);
        return { ...rule, kind, rules: children(kind, rule.newest) };
      }
    }
  }

  return compile(written, at, 1);
}

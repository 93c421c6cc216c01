import { readdirSync } from "node:fs";
import { packagePath } from "../platform/paths.js";
import { readDataTable, splitCell } from "../platform/tables/read-data-table.js";
import { type Tokens, tokenText } from "../text/tokenize.js";
import { type Concept, starterId } from "./concept.js";
import { readScales, type Scale } from "./scales.js";
import { unitKey } from "./units.js";

interface Limits {
  low: number;
  high: number;
}

/** A value in the test's standard unit is the written one times `factor`, plus `offset`. */
export interface LabUnit {
  name: string;
  factor: number;
  offset: number;
  /** Whether a value with no unit may be in this one. */
  impliable: boolean;
  /** It is the usual unit in other countries, so a result with no unit may be in it, though a trial's limit is not. */
  isUsualElsewhere?: boolean;
}

export interface Lab {
  /** The standard unit comes first. A ratio or score has one, with an empty name. */
  units: LabUnit[];
  normal: Limits | undefined;
  plausible: Limits;
  /** Set where the levels have names, such as IIIB. */
  scale: Scale | undefined;
}

function parseLimits(cell: string): Limits | undefined {
  const [low, high] = cell.split(" to ").map(Number);
  return cell ? { low, high } : undefined;
}

function parseUnit(entry: string): LabUnit {
  const [name, conversion] = entry.split("=");
  const [factor, offset = 0] = conversion.split("+").map(Number);
  const bare = name.replace(/^[*?]/, "");
  return { name: bare, factor, offset, impliable: bare === name, isUsualElsewhere: name.startsWith("?") };
}

let labsById: Map<string, Lab> | undefined;

/** Every test of the starter vocabulary that has a numeric result, by its id. */
export function allLabs(): ReadonlyMap<string, Lab> {
  if (labsById) return labsById;
  labsById = new Map();
  const scales = readScales();
  for (const file of readdirSync(packagePath("ontology/lab")).filter((name) => name.endsWith(".tsv"))) {
    const path = packagePath("ontology/lab", file);
    for (const row of readDataTable<"name" | "unit" | "other units" | "normal" | "plausible">(path)) {
      const plausible = parseLimits(row.plausible);
      if (!plausible) continue;
      const standard = { name: row.unit, factor: 1, offset: 0, impliable: true };
      const units = [standard, ...splitCell(row["other units"]).map(parseUnit)];
      const scale = scales.find(({ name }) => name === row.name);
      labsById.set(starterId(row.name), { units, normal: parseLimits(row.normal), plausible, scale });
    }
  }
  return labsById;
}

export function labOf(concept: Concept): Lab | undefined {
  for (const code of concept.codes) {
    const lab = allLabs().get(code);
    if (lab) return lab;
  }
  return undefined;
}

/** The name of each unit that any test has. */
export function labUnitNames(): string[] {
  return [...new Set([...allLabs().values()].flatMap(({ units }) => units.map(({ name }) => name)))].filter(Boolean);
}

const MOST_UNIT_TOKENS = 15;
let namesByKey: Map<string, string> | undefined;

/** The longest unit of any test that starts at token `at`, however it is spelled. This is slow. */
export function readLabUnit(tokens: Tokens, at: number, limit = tokens.count) {
  namesByKey ??= new Map(labUnitNames().map((name) => [unitKey(name), name]));
  for (let lastToken = Math.min(at + MOST_UNIT_TOKENS, limit) - 1; lastToken >= at; lastToken--) {
    const key = unitKey(tokenText(tokens, at, lastToken));
    const name = namesByKey.get(key);
    if (name) return { name, key, lastToken };
  }
  return undefined;
}

export function findUnit({ units }: Lab, name: string): LabUnit | undefined {
  const exact = units.find((unit) => unit.name === name);
  if (exact) return exact;
  const key = unitKey(name);
  return units.find((unit) => unitKey(unit.name) === key);
}

/** The units that make all of `values` plausible: the one written, or with none written one of each size. */
export function possibleUnits(lab: Lab, written: string | undefined, values: readonly number[]): LabUnit[] {
  const { low, high } = lab.plausible;
  const named =
    written === undefined ? lab.units.filter(({ impliable }) => impliable) : [findUnit(lab, written) ?? []].flat();
  const plausible = named.filter((unit) =>
    values.every((value) => toStandardUnit(value, unit) >= low && toStandardUnit(value, unit) <= high),
  );
  return plausible.filter((unit, position) => plausible.findIndex(({ factor }) => factor === unit.factor) === position);
}

export function toStandardUnit(value: number, { factor, offset }: LabUnit): number {
  return factor === 1 && offset === 0 ? value : Number((value * factor + offset).toPrecision(4));
}

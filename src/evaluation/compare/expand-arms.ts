import { basename } from "node:path";
import { z } from "zod";
import { READERS } from "../../engine/run.js";
import { printable } from "../../platform/format.js";
import { sha256 } from "../../platform/sha256.js";
import type { Path } from "../../platform/yaml/yaml-source.js";
import { choice, count, text } from "../../platform/yaml/yaml-source.js";
import { type Experiment, MOST_ARMS } from "./read-experiment.js";

const COMMON = {
  name: text.transform(printable),
  reader: choice(READERS),
  index: text,
  knowledge: choice(["none", "concepts", "rag", "random", "gold"]),
  model: text,
  baseUrl: text,
  contextWindow: count,
  ragDepth: count,
  tokenLimit: count,
};

type Given<Shape extends z.ZodRawShape> = Partial<z.output<z.ZodObject<Shape>>>;

export type CommonSettings = Omit<Given<typeof COMMON>, "name">;

export interface Arm<Settings = CommonSettings> {
  name: string;
  /** It follows from the settings alone, so an arm that is renamed or moved keeps its run store. */
  folder: string;
  settings: Settings;
  /** The entry that declares it. */
  path: Path;
}

type Written = Record<string, unknown>;

const READ_BY_RULES = ["name", "reader", "index", "protocol"];

/** Without the settings that could change nothing, so that a grid's twins become one arm. */
function effective({ reader = "model", knowledge = "concepts", ...rest }: Written): Written {
  function matters(key: string): boolean {
    if (reader === "rules") return READ_BY_RULES.includes(key);
    if (reader === "encoder") return READ_BY_RULES.includes(key) || key === "model";
    return knowledge === "rag" || !key.startsWith("rag");
  }
  const others = Object.entries(rest).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(
    Object.entries({ reader, knowledge, ...Object.fromEntries(others) }).filter(([key]) => matters(key)),
  );
}

/** The values that tell an arm from the others that have the same setting. */
function describe(settings: Written, among: readonly Written[]): string[] {
  return Object.entries(settings).flatMap(([key, value]) => {
    const isPlain = ["reader", "knowledge", "model"].includes(key);
    const peers = among.filter((other) => key in other || key in effective({ ...other, [key]: value }));
    const varies = peers.some((other) => String(other[key]) !== String(value));
    if (!varies || (key === "reader" && value === "model")) return [];
    const shown = key === "baseUrl" ? value : basename(String(value));
    return printable(isPlain ? `${shown}` : `${key} ${shown}`);
  });
}

/** Every arm of the file's grid. A list stands for one arm a value, unless the setting is itself a list. */
export function expandArms<Shape extends z.ZodRawShape>(
  { arms, defaults, source }: Experiment,
  own: Shape,
): Arm<CommonSettings & Given<Shape>>[] {
  const shape = Object.fromEntries(Object.entries({ ...COMMON, ...own }).map(([key, type]) => [key, z.optional(type)]));
  const known = z.strictObject(Object.fromEntries(Object.keys(shape).map((key) => [key, z.unknown().optional()])));
  const axesOf = (written: Written, path: Path) =>
    Object.entries(source.check(known, written, path)).map(([key, value]): [string, unknown[]] => {
      const isAxis = Array.isArray(value) && value.length > 0 && !shape[key].safeParse(value).success;
      const values: unknown[] = isAxis ? value : [value];
      return [key, values.map((each, at) => source.check(shape[key], each, [...path, key, at]))];
    });
  const tooMany = (path: Path) => source.refuse(path, `an experiment may have ${MOST_ARMS} arms at most.`);

  const byFolder = new Map<string, { settings: Written; path: Path; entry: number; name?: unknown }>();
  for (const [entry, written] of arms.entries()) {
    const path = ["arms", entry];
    let grid: Written[] = [{}];
    for (const [key, values] of new Map([...axesOf(defaults, ["defaults"]), ...axesOf(written, path)])) {
      if (grid.length * values.length > MOST_ARMS ** 2) tooMany(path);
      grid = grid.flatMap((settings) => values.map((value) => ({ ...settings, [key]: value })));
    }
    for (const { name, ...settings } of grid.map(effective)) {
      const hash = sha256(JSON.stringify(settings)).slice(0, 8);
      const folder = [settings.reader, settings.knowledge, hash].filter(Boolean).join("-");
      const twin = byFolder.get(folder);
      if (!twin) byFolder.set(folder, { settings, path, entry, name });
      else if (name && twin.entry !== entry) source.refuse(path, `"${name}" has the same settings as an earlier arm.`);
      if (byFolder.size > MOST_ARMS) tooMany(path);
    }
  }

  const all = [...byFolder.values()];
  const names = new Set<string>();
  return Array.from(byFolder, ([folder, { settings, path, entry, name: given }]) => {
    const among = all.filter((other) => !given || other.entry === entry).map((other) => other.settings);
    const parts = [...(given ? [given] : []), ...describe(settings, among)];
    const name = parts.join(", ") || String(settings.knowledge ?? settings.reader);
    if (names.has(name)) source.refuse(path, `two arms are called "${name}". Give each a name of its own.`);
    names.add(name);
    return { name, folder, path, settings: settings as CommonSettings & Given<Shape> };
  });
}

import { basename, dirname, resolve } from "node:path";
import { z } from "zod";
import { READERS } from "../../engine/run.js";
import { estimateTokens } from "../../models/chat-model.js";
import { readText } from "../../platform/files/read-text.js";
import { printable } from "../../platform/format.js";
import { LIMITS } from "../../platform/limits.js";
import { sha256 } from "../../platform/sha256.js";
import {
  choice,
  count,
  listOf,
  type Path,
  parseYamlSource,
  text,
  type YamlSource,
} from "../../platform/yaml/yaml-source.js";
import { SPLITS } from "../split.js";

const MOST_ARMS = 50;

const SETTINGS = z.record(z.string(), z.unknown(), "must hold settings, such as reader: rules");

const COMMON_KEYS = {
  title: text.optional(),
  gold: text.optional(),
  split: choice(SPLITS).default("all"),
  seed: text.default("1"),
  resamples: count.refine((n) => n >= 1000 && n <= 20_000, "must be from 1000 to 20000").optional(),
  baseline: text.optional(),
  defaults: SETTINGS.default({}),
  arms: listOf(SETTINGS),
};

export interface Experiment extends z.output<z.ZodObject<typeof COMMON_KEYS>> {
  task: string;
  title: string;
  gold: string;
  source: YamlSource;
  /** Finds a path as the file means it: from the file's own folder. */
  locate(path: string): string;
  /** Checks the keys that are the task's own, and refuses any others. */
  ownKeys<Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>>;
}

/** Reads what all experiments share. A `gold` that is given wins over the file's. */
export function readExperiment(file: string, tasks: string[], gold?: string): Experiment {
  const source = parseYamlSource(readText(file, LIMITS.yaml), file, "experiment");
  const schema = z.object({ task: choice(tasks), ...COMMON_KEYS }, "must hold keys such as task and arms");
  const common = source.check(schema, source.data, []);
  const locate = (path: string) => resolve(dirname(file), path);
  const rest = Object.entries(source.data ?? {}).filter(([key]) => !Object.hasOwn(schema.shape, key));
  return {
    ...common,
    title: common.title ?? basename(file),
    gold: gold ?? locate(common.gold ?? source.refuse([], "gold is missing. Add it, or give `gold`.")),
    source,
    locate,
    ownKeys: (shape) => source.check(z.strictObject(shape), Object.fromEntries(rest), []),
  };
}

const COMMON_SETTINGS = {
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

export type CommonSettings = Omit<Given<typeof COMMON_SETTINGS>, "name">;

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
  const shape = Object.fromEntries(
    Object.entries({ ...COMMON_SETTINGS, ...own }).map(([key, type]) => [key, z.optional(type)]),
  );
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

/** For `tokenLimit`: the leading items that fit in `limit` tokens. The first is kept whatever its length. */
export function takeTokens<Item>(items: readonly Item[], limit: number, textOf: (item: Item) => string): Item[] {
  let spent = 0;
  const over = items.findIndex((item) => {
    spent += estimateTokens(textOf(item));
    return spent > limit;
  });
  return items.slice(0, over < 0 ? undefined : Math.max(over, 1));
}

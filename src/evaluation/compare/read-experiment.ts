import { basename, dirname, resolve } from "node:path";
import { z } from "zod";
import { readText } from "../../platform/files/read-text.js";
import { LIMITS } from "../../platform/limits.js";
import { choice, count, listOf, parseYamlSource, text, type YamlSource } from "../../platform/yaml/yaml-source.js";
import { SPLITS } from "../split.js";

export const MOST_ARMS = 50;

const settings = z.record(z.string(), z.unknown(), "must hold settings, such as reader: rules");

const COMMON = {
  title: text.optional(),
  gold: text.optional(),
  split: choice(SPLITS).default("all"),
  seed: text.default("1"),
  resamples: count.refine((n) => n >= 1000 && n <= 20_000, "must be from 1000 to 20000").optional(),
  baseline: text.optional(),
  defaults: settings.default({}),
  arms: listOf(settings),
};

export interface Experiment<Task extends string = string> extends z.output<z.ZodObject<typeof COMMON>> {
  task: Task;
  title: string;
  gold: string;
  source: YamlSource;
  /** Finds a path as the file means it: from the file's own folder. */
  locate(path: string): string;
  /** Checks the keys that are the task's own, and refuses any others. */
  ownKeys<Shape extends z.ZodRawShape>(shape: Shape): z.output<z.ZodObject<Shape>>;
}

/** Reads what all experiments share. A `gold` that is given wins over the file's. */
export function readExperiment<Task extends string>(file: string, tasks: Task[], gold?: string): Experiment<Task> {
  const source = parseYamlSource(readText(file, LIMITS.yaml), file, "experiment");
  const schema = z.object({ task: choice(tasks), ...COMMON }, "must hold keys such as task and arms");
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

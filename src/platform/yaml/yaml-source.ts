import { isMap, isNode, isScalar, LineCounter } from "yaml";
import { z } from "zod";
import { RefusedError } from "../errors.js";
import { LIMITS, over } from "../limits.js";
import { parseYaml } from "./parse-yaml.js";

// Schemas for the values of a YAML file. Every scalar arrives as a string.

export const text = z.string().trim().min(1, "must not be empty");

export const choice = <const Choices extends readonly string[]>(choices: Choices) =>
  z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(choices, `must be one of: ${choices.join(", ")}`),
  );

/** One value may stand for a list of one. */
export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).min(1, "must not be empty"));

export const yesOrNo = choice(["true", "false", "yes", "no"]).transform((word) => word === "true" || word === "yes");

export const count = z
  .string()
  .regex(/^[1-9]\d*$/, "must be a whole number from 1")
  .transform(Number);

export type Path = readonly PropertyKey[];

/** A user's YAML, which can say on which line any part of it stands. */
export interface YamlSource {
  data: unknown;
  refuse(path: Path, problem: string): never;
  check<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema>;
}

const PAGES = { protocol: "criteria", task: "tasks", experiment: "scoring" };

function hasTooManyValues(data: unknown): boolean {
  const values = [data];
  for (const value of values) {
    if (typeof value === "object" && value) for (const inner of Object.values(value)) values.push(inner);
    if (values.length > LIMITS.yamlValues.most) return true;
  }
  return false;
}

export function parseYamlSource(text: string, file: string, kind: keyof typeof PAGES): YamlSource {
  const lineCounter = new LineCounter();
  const refuseAt = (offset: number, problem: string): never => {
    throw new RefusedError(`${file}, line ${lineCounter.linePos(offset).line}: ${problem}`);
  };
  const document = parseYaml(text, lineCounter, refuseAt);

  function offsetOf(path: Path): number {
    if (path.length === 0) return 0;
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    return isNode(node) && node.range ? node.range[0] : offsetOf(path.slice(0, -1));
  }

  const refuse = (path: Path, problem: string): never => refuseAt(offsetOf(path), problem);

  function check<Schema extends z.ZodType>(schema: Schema, value: unknown, path: Path): z.output<Schema> {
    const result = schema.safeParse(value, { reportInput: true });
    if (result.success) return result.data;
    const { issues } = result.error;
    // A misspelt key also shows as a missing one; the spelling is the cause.
    const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
    const place = [...path, ...issue.path];
    if (issue.code === "unrecognized_keys") {
      refuse(
        [...place, issue.keys[0]],
        `"${issue.keys[0]}" means nothing here. See docs/reference/${PAGES[kind]}.md for the keys.`,
      );
    }
    const key = String(place.findLast((part) => typeof part === "string") ?? `the ${kind}`);
    return refuse(place, issue.input === undefined ? `${key} is missing.` : `${key}: ${issue.message}.`);
  }

  let data: unknown;
  try {
    // An alias is the same object again, so even a bomb costs nothing until it is walked.
    data = document.toJS({ maxAliasCount: -1 });
  } catch (error) {
    refuse([], (error as Error).message);
  }
  if (hasTooManyValues(data)) refuse([], `with its aliases spelt out, the YAML is ${over(LIMITS.yamlValues)}.`);
  return { data, refuse, check };
}

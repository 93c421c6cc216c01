// The values of a YAML file in which every scalar was read as a string.
import { z } from "zod";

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

import { z } from "zod";
import { GROUPS } from "../../../ontology/concept.js";
import { choice, count, listOf, text, yesOrNo } from "../../../platform/yaml/yaml-source.js";
import { TIME_UNITS } from "../../../text/day.js";
import { readNumber } from "../../../text/read-number.js";
import { tokenize } from "../../../text/tokenize.js";

const number = z
  .string()
  .regex(/^-?(\d+\.?\d*|\.\d+)$/, "must be a plain number, such as 6.5")
  .transform(Number);

const duration = z.string().transform((written, context) => {
  const tokens = tokenize(written);
  const amount = readNumber(tokens, 0);
  const unit = amount && amount.lastToken === tokens.count - 2 && TIME_UNITS.get(tokens.hashes[tokens.count - 1]);
  if (amount && unit && amount.value < 100_000) return { amount: amount.value, unit };
  context.addIssue({ code: "custom", input: written, message: 'must be a length of time, such as "6 months"' });
  return z.NEVER;
});

const verdict = choice(["met", "not met"]);

export const SET = z.preprocess(
  (value) => (typeof value === "string" || Array.isArray(value) ? { include: value } : value),
  z
    .strictObject({
      include: listOf(text).default([]),
      ifLoaded: listOf(text).optional(),
      except: listOf(text).optional(),
      descendants: yesOrNo.default(true),
      terms: listOf(text).default([]),
      group: choice(GROUPS).default("finding"),
    })
    .refine((set) => set.include.length + set.terms.length > 0, "a concept set needs include or terms"),
);

export const PROTOCOL = z.strictObject(
  {
    name: text,
    title: text.optional(),
    sources: listOf(text).default([]),
    now: choice(["as-of", "newest record", "automatic"]).default("as-of"),
    concepts: z.record(z.string(), z.unknown()).default({}),
    criteria: z
      .array(
        z.strictObject({
          id: text,
          kind: choice(["inclusion", "exclusion"]),
          text: text.optional(),
          question: text,
          reviewed: yesOrNo.default(true),
          atVisit: yesOrNo.default(false),
          examples: z.array(z.strictObject({ note: text, verdict: choice(["met", "not met", "unknown"]) })).default([]),
          inverted: yesOrNo.default(false),
          default: verdict.optional(),
          concepts: listOf(z.unknown()).optional(),
          rule: z.unknown().optional(),
        }),
      )
      .min(1, "must not be empty"),
  },
  "must hold keys such as name and criteria",
);

export const BOUNDS = {
  min: number.optional(),
  max: number.optional(),
  above: number.optional(),
  below: number.optional(),
};
const levels = { min: text.optional(), max: text.optional(), above: text.optional(), below: text.optional() };
const set = z.unknown();
const neighbours = { near: set.optional(), notNear: set.optional() };
const rules = z.array(z.unknown(), "must be a list of rules").min(1, "must not be empty");
const rule = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject({ ...shape, default: verdict.optional() });

export const RULES = {
  mention: rule({
    mention: set,
    subject: listOf(choice(["patient", "family", "other"])).default(["patient"]),
    status: listOf(choice(["active", "stopped", "resolved", "planned", "declined", "allergy"])).optional(),
    current: yesOrNo.default(false),
    within: duration.optional(),
    happenedWithin: duration.optional(),
    despiteDenials: yesOrNo.default(false),
    ...neighbours,
  }),
  medication: rule({ medication: set, count: count.default(1), within: duration.optional(), ...neighbours }),
  allergy: rule({ allergy: set }),
  measurement: rule({
    measurement: set,
    ...levels,
    of: set.optional(),
    unit: text.optional(),
    abnormal: choice(["high", "low"]).optional(),
    which: choice(["latest", "any", "all"]).default("latest"),
    within: duration.optional(),
  }),
  result: rule({
    result: set,
    is: choice(["positive", "negative"]).default("positive"),
    variant: listOf(text).optional(),
    within: duration.optional(),
  }),
  age: rule({ age: z.strictObject(BOUNDS, "must give min, max, above or below") }),
  sex: rule({ sex: choice(["female", "male"]) }),
  question: rule({ question: text, concepts: listOf(set).optional() }),
  not: rule({ not: z.unknown() }),
  all: rule({ all: rules }),
  any: rule({ any: rules }),
  atLeast: rule({ atLeast: count, of: rules }),
  newest: rule({ newest: rules }),
};

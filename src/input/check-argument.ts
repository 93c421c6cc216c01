import { z } from "zod";
import { RefusedError } from "../platform/errors.js";
import { LIMITS, over } from "../platform/limits.js";
import type { DateBounds, Fact, Patient } from "./note.js";

/** Checks what a caller of the library passed. The refusal gives the key's path, and never its value. */
export function checkArgument<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  ...at: PropertyKey[]
): z.output<Schema> {
  const { data, error } = schema.safeParse(value, {
    error: ({ input }) => (input === undefined ? "missing" : undefined),
  });
  if (!error) return data;
  // A misspelt key also shows as a missing one; the spelling is the cause.
  const issue = error.issues.find(({ code }) => code === "unrecognized_keys") ?? error.issues[0];
  const isUnknown = issue.code === "unrecognized_keys";
  const path = z.core.toDotPath([...at, ...issue.path, ...(isUnknown ? [issue.keys[0]] : [])]);
  throw new RefusedError(`${path}: ${isUnknown ? "means nothing here" : issue.message}.`);
}

/** A patient as a caller writes one. What `readPatients` gives is one too. */
export interface PatientInput {
  id: string;
  /** In any order. Dates are written as YYYY-MM-DD. */
  notes?: readonly { id: string; text: string; date?: string | null; dayFirst?: boolean; superseded?: boolean }[];
  demographics?: { birth?: DateBounds; sex?: { value: "female" | "male" }; death?: Partial<DateBounds> };
  /** Without `file` and `line`, a row is cited as `facts:N`, counting from 1. */
  facts?: readonly (Partial<Omit<Fact, "value">> & { value?: string | number })[];
}

export const isObjectWith = (key: string) => (value: unknown) =>
  typeof value === "object" && value !== null && key in value;

export const INDEX = z.custom(isObjectWith("mapper"), "must be what `await openIndex()` gives");

/** Databases give null for what is not known. */
const optional = <Schema extends z.ZodType>(schema: Schema) =>
  schema.nullish().transform((value) => value ?? undefined);

const listOf = <Schema extends z.ZodType>(schema: Schema) =>
  z
    .array(schema)
    .nullish()
    .transform((list) => list ?? []);

export const DATE = z.iso.date("must be a date, written as YYYY-MM-DD");

const ID = z.string().regex(/\S/, "must not be empty");
const BOUNDS = { earliest: DATE, latest: DATE };
const isInOrder = ({ earliest, latest }: { earliest?: string; latest?: string }) =>
  !earliest || !latest || earliest <= latest;
const OUT_OF_ORDER = "earliest must not be after latest";
const PLACE = { file: z.string().default("demographics"), line: z.int().default(1) };

// Strict, since a misspelt `end` that was ignored would leave a drug still taken.
const NOTE = z.strictObject({
  id: ID,
  patient: optional(ID),
  date: optional(DATE),
  dayFirst: optional(z.boolean()),
  superseded: optional(z.boolean()),
  text: z.string(),
});

const FACT = z
  .strictObject({
    resource: optional(z.string()),
    file: z.string().default("facts"),
    line: optional(z.int()),
    kind: optional(z.enum(["result", "condition", "medication", "allergy", "procedure"])),
    codes: listOf(ID),
    names: listOf(ID),
    status: optional(z.enum(["active", "past", "ended", "planned", "unconfirmed", "refuted", "void"])),
    date: optional(DATE),
    onset: optional(z.object(BOUNDS).refine(isInOrder, OUT_OF_ORDER)),
    end: optional(DATE),
    value: optional(z.union([z.string(), z.number().transform(String)], "must be a string or a number")),
    unit: optional(z.string()),
    range: optional(z.string()),
  })
  .refine(({ codes, names }) => codes.length + names.length > 0, "needs names or codes");

const DEMOGRAPHICS = z.strictObject({
  birth: optional(z.object({ ...PLACE, ...BOUNDS }).refine(isInOrder, OUT_OF_ORDER)),
  sex: optional(z.object({ ...PLACE, value: z.enum(["female", "male"]) })),
  death: optional(
    z.object({ ...PLACE, earliest: optional(DATE), latest: optional(DATE) }).refine(isInOrder, OUT_OF_ORDER),
  ),
});

const PATIENT = z.strictObject({
  id: ID,
  notes: listOf(NOTE),
  demographics: optional(DEMOGRAPHICS),
  facts: optional(z.array(FACT).max(LIMITS.patientRows.most, over(LIMITS.patientRows))),
});

/** A checked copy of a caller's patient, in the form that the readers of files give. */
export function checkPatient(given: unknown): Patient {
  const { id, notes, demographics, facts } = checkArgument(PATIENT, given, "patient");
  const ids = new Set<string>();
  for (const [at, note] of notes.entries()) {
    if (ids.has(note.id)) throw new RefusedError(`patient.notes[${at}].id: an earlier note has the same id.`);
    if ((note.patient ?? id) !== id) throw new RefusedError(`patient.notes[${at}].patient: differs from patient.id.`);
    ids.add(note.id);
  }
  if (notes.reduce((size, { text }) => size + text.length, 0) > LIMITS.patientText.most)
    throw new RefusedError(`patient.notes: ${over(LIMITS.patientText)}.`);
  return {
    id,
    notes: notes.map((note) => ({ ...note, patient: id })).sort((a, b) => (a.date ?? "").localeCompare(b.date ?? "")),
    demographics,
    facts: facts?.map((fact, at) => ({
      ...fact,
      line: fact.line ?? at + 1,
      kind: fact.kind ?? (fact.value === undefined ? undefined : "result"),
    })),
  };
}

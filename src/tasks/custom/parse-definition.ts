import { z } from "zod";
import { GROUPS } from "../../ontology/concept.js";
import { choice, listOf, parseYamlSource, text } from "../../platform/yaml/yaml-source.js";
import { OUTPUT_SHAPES, readAnswer } from "./output-shape.js";

/** The files of other jobs. */
const TAKEN = ["misses", "drugs", "medications", "relations", "verdicts"];
const ONE_SHAPE = "must hold one of choice, spans and records, with a list of names";

const names = listOf(text.refine((name) => !(name in {}), "is a reserved word"))
  .refine((list) => list.length <= 100, "may have 100 names at most")
  .refine((list) => new Set(list.map((name) => name.toLowerCase())).size === list.length, "has a name twice")
  .optional();

const DEFINITION = z.strictObject(
  {
    name: text
      .regex(/^[a-z\d][a-z\d_-]{0,59}$/i, "names a file, so it must be letters, digits and hyphens")
      .refine((name) => !TAKEN.includes(name.toLowerCase()), "is taken by another job's file"),
    prompt: text,
    output: z.strictObject({ choice: names, spans: names, records: names }, ONE_SHAPE),
    groups: listOf(choice(GROUPS)).optional(),
    examples: listOf(z.strictObject({ text, answer: z.unknown() })).default([]),
  },
  "must hold keys such as name, prompt and output",
);

export type Definition = ReturnType<typeof parseDefinition>;

/** Checks a user's task, down to the quotes in its examples. */
export function parseDefinition(yaml: string, file: string) {
  const source = parseYamlSource(yaml, file, "task");
  const written = source.check(DEFINITION, source.data, []);
  const shapes = (["choice", "spans", "records"] as const).flatMap((kind) => {
    const given = written.output[kind];
    return given ? OUTPUT_SHAPES[kind](given) : [];
  });
  if (shapes.length !== 1) source.refuse(["output"], `output: ${ONE_SHAPE}.`);
  const [output] = shapes;
  const examples = written.examples.map((example, at) => {
    const path = ["examples", at, "answer"];
    const answer = source.check(output.schema, example.answer, path);
    if (!readAnswer(output, answer, example.text))
      source.refuse(path, "the answer quotes words that are not in the text.");
    return { ...example, answer };
  });
  return { ...written, output, examples };
}

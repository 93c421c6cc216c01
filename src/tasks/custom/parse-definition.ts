import { z } from "zod";
import type { Finding } from "../../engine/task.js";
import { createGrounder, type Grounder } from "../../models/asking/create-grounder.js";
import { GROUPS } from "../../ontology/concept.js";
import { choice, listOf, parseYamlSource, text } from "../../platform/yaml/yaml-source.js";

/** What an answer looks like, in a reply, an example or a line of gold, and the rows that it stands for. */
export interface OutputShape {
  kind: "choice" | "spans" | "records";
  /** The choices, labels or fields. */
  names: readonly string[];
  schema: z.ZodType;
  /** Undefined for what is no such answer. */
  rowsOf(answer: unknown, grounder: Grounder): Finding[] | undefined;
}

function shape<Answer>(
  kind: OutputShape["kind"],
  names: readonly string[],
  schema: z.ZodType<Answer>,
  rowsOf: (answer: Answer, grounder: Grounder) => Omit<Finding, "source">[],
): OutputShape {
  return {
    kind,
    names,
    schema,
    rowsOf(answer, grounder) {
      const { success, data } = schema.safeParse(answer);
      return success ? rowsOf(data, grounder).map((row) => ({ ...row, source: "model" })) : undefined;
    },
  };
}

const eachOf = <Value extends z.ZodType>(names: readonly string[], value: Value) =>
  z.strictObject(Object.fromEntries(names.map((name) => [name, value])));

const OUTPUT_SHAPES = {
  choice(choices: readonly string[]) {
    const choice = z.preprocess(
      (said) => choices.find((each) => each.toLowerCase() === String(said).trim().toLowerCase()) ?? said,
      z.enum(choices, `must be one of: ${choices.join(", ")}`),
    );
    return shape("choice", choices, z.strictObject({ quote: z.string().default(""), choice }), (answer, { ground }) => [
      { value: answer.choice, spans: answer.quote ? [ground(answer.quote) ?? []].flat() : [] },
    ]);
  },
  spans: (labels: readonly string[]) =>
    shape("spans", labels, eachOf(labels, z.array(z.string()).default([])), (answer, { ground, quote }) =>
      labels.flatMap((label) =>
        answer[label].filter(Boolean).flatMap((said) => {
          const span = ground(said);
          return span ? { value: quote(span), spans: [span], fields: { label } } : [];
        }),
      ),
    ),
  records: (names: readonly string[]) =>
    shape(
      "records",
      names,
      z.strictObject({ records: z.array(eachOf(names, z.string().default(""))) }),
      (answer, { ground, quote }) =>
        answer.records.flatMap((record) => {
          const [first, ...others] = names.map((name) => record[name]);
          const key = first && ground(first);
          if (!key) return [];
          const spans = [
            key,
            ...others.map((said) => (said ? ground(said, ({ start }) => Math.abs(start - key.end)) : undefined)),
          ];
          const fields = Object.fromEntries(spans.map((span, at) => [names[at], span ? quote(span) : null]));
          return { value: quote(key), spans: spans.filter((span) => span !== undefined), fields };
        }),
    ),
};

/** The rows of an answer that a user wrote, or undefined if it has the wrong shape or a quote that is not in `text`. */
export function readAnswer(output: OutputShape, answer: unknown, text: string): Finding[] | undefined {
  const grounder = createGrounder(text);
  const rows = output.rowsOf(answer, grounder);
  return grounder.dropped.absent === 0 ? rows : undefined;
}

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

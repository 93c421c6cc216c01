import { z } from "zod";
import type { Question } from "../../engine/create-asker.js";
import { documentEncoding } from "../../engine/encoding/document-encoding.js";
import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import type { Encoding, Finding, RowReader } from "../../engine/task.js";
import type { Benchmark, GoldCase } from "../../evaluation/benchmark.js";
import { countShared } from "../../evaluation/precision-recall.js";
import { findJson, soleAnswer } from "../../models/asking/find-json.js";
import { wordsIn } from "../../models/asking/find-quote.js";
import { defuseText, readPrompt } from "../../models/read-prompt.js";
import { UnreadableError } from "../../platform/errors.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { type Definition, type OutputShape, readAnswer } from "./parse-definition.js";

/** A record's first field is its anchor, and each other field is linked to it. */
function recordEncoding(names: readonly string[]): Encoding {
  return spanEncoding({
    field: "name",
    anchor: names[0],
    prepare: ({ spans, fields, source }) =>
      names
        .filter((name) => fields?.[name])
        .map((name, at) => ({
          value: name,
          spans: [spans[at]],
          target: at > 0 ? spans[0] : undefined,
          fields: { name },
          source,
        })),
    finish: (rows) =>
      rows.flatMap((key): Finding | [] => {
        if (key.target) return [];
        const own = [key, ...rows.filter(({ target }) => target === key.spans[0])];
        const found = names.map((name) => own.find(({ fields }) => fields?.name === name));
        const fields = Object.fromEntries(names.map((name, at) => [name, found[at]?.value ?? null]));
        return { ...key, fields, spans: found.flatMap((row) => row?.spans ?? []) };
      }),
  });
}

export function customEncoding({ kind, names }: OutputShape): Encoding {
  if (kind === "choice") return documentEncoding({ isExclusive: true });
  return kind === "spans" ? spanEncoding({ field: "label" }) : recordEncoding(names);
}

const LEAST_REPLY_TOKENS = 128;

/** The task that a YAML file describes. */
export function customTask({ prompt, output, examples, groups }: Definition): RowReader {
  const user = (text: string): string => `Text:\n${text}\nAnswer:`;
  const { $schema, ...schema } = z.toJSONSchema(output.schema, {
    override: ({ jsonSchema }) => delete jsonSchema.default,
  });
  const question: Question<Finding[]> = {
    system: [
      prompt,
      readPrompt(`task-${output.kind}`, { names: output.names.map((name) => JSON.stringify(name)).join(", ") }),
      ...examples.map(({ text, answer }) => `${user(defuseText(text))}\n${JSON.stringify(answer)}`),
    ].join("\n\n"),
    user,
    schema,
    examples: examples.map(({ text }) => text).join("\n"),
    maxReplyTokens: (characters) => LEAST_REPLY_TOKENS + (output.kind === "choice" ? 0 : characters / 2),
    resolve: (reply, grounder) =>
      output.rowsOf(soleAnswer(findJson(reply).filter((value) => output.schema.safeParse(value).success)), grounder),
  };
  return {
    hasRules: false,
    encoding: customEncoding(output),
    groups,
    async read(_, { ask }) {
      const rows = (await ask?.inChunks(question))?.flat() ?? [];
      // Chunks overlap, and several may make the same choice.
      const merged = new Map<string, Finding>();
      for (const row of rows) {
        const key = JSON.stringify(output.kind === "choice" ? row.value : [row.fields, row.spans[0].start, row.value]);
        const earlier = merged.get(key);
        if (!earlier) merged.set(key, row);
        else if (output.kind === "choice") earlier.spans.push(...row.spans);
      }
      return [...merged.values()];
    },
  };
}

const id = z.union([z.string(), z.number()]).transform(String);
const LINE = z.object({ id, patient: id.optional(), text: z.string(), answer: z.unknown() });

const COUNTED = {
  choice: "Choices are counted.",
  spans: "The words in each label's spans are counted.",
  records: "Each field is counted, and is right if its words and those of the record's first field are.",
};

/** Scores a YAML task on JSON Lines whose answers are written as its examples' are. */
export function customBenchmark({ output }: Definition): Benchmark<GoldCase & { expected: Finding[] }> {
  function itemsOf(name: string, rows: readonly Finding[], text: string): Set<unknown> {
    const items = rows.flatMap(({ value, spans, fields = {} }): unknown[] => {
      if (output.kind === "choice") return value === name ? [name] : [];
      if (output.kind === "records") return fields[name] ? [JSON.stringify([value, fields[name]]).toLowerCase()] : [];
      return fields.label === name ? wordsIn(text, spans[0]).map(({ start }) => start) : [];
    });
    return new Set(items);
  }
  return {
    description: COUNTED[output.kind],
    async read(path) {
      const cases = new Map<string, GoldCase & { expected: Finding[] }>();
      for await (const { line, value } of readJsonLines(path)) {
        const { data } = LINE.safeParse(value);
        if (!data) throw new UnreadableError(path, "a case needs an id, a text and an answer", line);
        if (cases.has(data.id)) throw new UnreadableError(path, "an earlier case has the same id", line);
        const expected = readAnswer(output, data.answer, data.text);
        if (!expected)
          throw new UnreadableError(
            path,
            "the answer is not of the task's shape, or quotes words that are not in the text",
            line,
          );
        cases.set(data.id, { note: { id: data.id, patient: data.patient ?? data.id, text: data.text }, expected });
      }
      return [...cases.values()];
    },
    rowsOf: ({ expected }) => expected.map((row) => ({ ...row, source: "rules" })),
    tally: ({ gold, rows }) =>
      new Map(
        output.names.map((name) => {
          const [wanted, found] = [gold.expected, rows].map((each) => itemsOf(name, each, gold.note.text));
          return [name, countShared(wanted, found)];
        }),
      ),
  };
}

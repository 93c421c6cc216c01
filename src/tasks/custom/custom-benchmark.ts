import { z } from "zod";
import type { Row } from "../../engine/task.js";
import type { Benchmark, GoldCase } from "../../evaluation/benchmark.js";
import { countShared } from "../../evaluation/precision-recall.js";
import { wordsIn } from "../../models/asking/find-quote.js";
import { UnreadableError } from "../../platform/errors.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import type { Definition } from "./parse-definition.js";
import { readAnswer } from "./read-answer.js";

const id = z.union([z.string(), z.number()]).transform(String);
const LINE = z.object({ id, patient: id.optional(), text: z.string(), answer: z.unknown() });

const COUNTED = {
  choice: "Choices are counted.",
  spans: "The words in each label's spans are counted.",
  records: "Each field is counted, and is right if its words and those of the record's first field are.",
};

/** Scores a YAML task on JSON Lines whose answers are written as its examples' are. */
export function customBenchmark({ output }: Definition): Benchmark<GoldCase & { expected: Row[] }> {
  function itemsOf(name: string, rows: readonly Row[], text: string): Set<unknown> {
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
      const cases = new Map<string, GoldCase & { expected: Row[] }>();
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

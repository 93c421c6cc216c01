import { z } from "zod";
import type { Question } from "../../engine/create-asker.js";
import { documentEncoding } from "../../engine/encoding/document-encoding.js";
import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import type { Encoding, Row, RowReader } from "../../engine/task.js";
import { findJson, soleAnswer } from "../../models/asking/find-json.js";
import { defuseText } from "../../models/defuse-text.js";
import { readPrompt } from "../../models/read-prompt.js";
import type { OutputShape } from "./output-shape.js";
import type { Definition } from "./parse-definition.js";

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
      rows.flatMap((key): Row | [] => {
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
  const question: Question<Row[]> = {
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
      const merged = new Map<string, Row>();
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

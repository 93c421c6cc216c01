import { z } from "zod";
import type { Question } from "../../engine/create-asker.js";
import type { Row, Task } from "../../engine/task.js";
import { findJson } from "../../models/asking/find-json.js";
import { soleAnswer } from "../../models/asking/sole-answer.js";
import { defuseText } from "../../models/defuse-text.js";
import { readPrompt } from "../../models/read-prompt.js";
import { customEncoding } from "./custom-encoding.js";
import type { Definition } from "./parse-definition.js";

const LEAST_REPLY_TOKENS = 128;

/** The task that a YAML file describes. */
export function customTask({ prompt, output, examples, groups }: Definition): Task {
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

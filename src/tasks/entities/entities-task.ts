import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import type { Finding, OpenTask } from "../../engine/task.js";

/** The mapper's outermost mentions, typed by their concepts' groups. An undecided sense has a type if all agree on it. */
export const openTask: OpenTask = () => ({
  hasRules: true,
  encoding: spanEncoding({ field: "type" }),
  hasPrompt: false,
  read: ({ note, mentions }) =>
    mentions.flatMap(({ start, end, nested, concept, candidates = [] }): Finding | [] => {
      if (nested) return [];
      const [type, other] = new Set((concept ? [concept] : candidates).map(({ group }) => group));
      const fields = { type: other ? null : (type ?? null), concept: concept?.id ?? null };
      return { value: note.text.slice(start, end), spans: [{ start, end }], fields, source: "rules" };
    }),
});

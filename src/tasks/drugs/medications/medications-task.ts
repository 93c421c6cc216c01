import type { Question } from "../../../engine/create-asker.js";
import { spanEncoding } from "../../../engine/encoding/span-encoding.js";
import type { OpenTask, Row } from "../../../engine/task.js";
import { readPrompt } from "../../../models/read-prompt.js";
import { overlaps } from "../../../text/overlaps.js";
import { sentenceAt } from "../../../text/sentence-at.js";
import { describeReading } from "../describe-reading.js";
import { createRulesReader } from "../rules/create-rules-reader.js";
import { drugKey } from "../statuses-at-end.js";
import { resolveStatuses } from "./resolve-statuses.js";

const question = (text: string): Question<Row[]> => ({
  system: readPrompt("medications-instructions", { example: readPrompt("medications-example") }),
  examples: readPrompt("medications-example"),
  user: (passage) => readPrompt("medications-question", { passage }),
  maxReplyTokens: (characters) => 60 + characters / 3,
  resolve: (reply, grounder) =>
    resolveStatuses(reply)?.flatMap(({ drug, status }): Row | [] => {
      const first = grounder.ground(drug);
      if (!first) return [];
      const spans = grounder.places(drug).map(({ start, end }) => ({ start, end }));
      return { value: text.slice(first.start, first.end), spans, fields: { status }, source: "model" };
    }),
});

/** A drug that several chunks name takes its last status, though `neither` undoes no other. */
function mergeRows(rows: Row[]): Row[] {
  const merged = new Map<string | undefined, Row>();
  for (const row of rows) {
    const key = row.value?.toLowerCase();
    const { spans, fields } = merged.get(key) ?? row;
    const starts = new Map([...spans, ...row.spans].map((span) => [span.start, span]));
    merged.set(key, {
      ...row,
      spans: [...starts.values()],
      fields: row.fields?.status === "neither" ? fields : row.fields,
    });
  }
  return [...merged.values()];
}

export const openTask: OpenTask = ({ ontology }) => {
  const readRelations = createRulesReader(ontology);
  return {
    hasRules: true,
    encoding: spanEncoding({ field: "status", finish: mergeRows }),
    groups: ["drug"],
    async read(tagged, { ask, isCascade }) {
      const { text } = tagged.note;
      if (ask && !isCascade) return mergeRows((await ask.inChunks(question(text))).flat());
      const rows = new Map<string, Row>();
      const guessed = new Set<Row>();
      for (const drug of describeReading(readRelations(tagged), tagged, ontology).drugs) {
        const { start, end, atEnd } = drug;
        if (!atEnd) continue;
        const key = drugKey(drug, text);
        const row = rows.get(key) ?? {
          value: text.slice(start, end),
          spans: [],
          fields: { status: atEnd.status },
          source: "rules",
        };
        row.spans.push({ start, end });
        rows.set(key, row);
        if (atEnd.basis === "unknown") guessed.add(row);
      }
      if (!ask || guessed.size === 0) return [...rows.values()];
      const sentences = [...guessed].flatMap(({ spans }) =>
        spans.map(({ start }) => sentenceAt(tagged.sentences, start)),
      );
      const asked = [...new Set(sentences)].sort((a, b) => a - b);
      const answers = mergeRows((await ask.inChunks(question(text), asked)).flat());
      return [...rows.values()].map((row) => {
        const isSame = ({ spans }: Row) => spans.some((span) => row.spans.some((own) => overlaps(own, span)));
        const answer = guessed.has(row) && answers.findLast(isSame);
        return answer ? { ...row, fields: answer.fields, source: "model" } : row;
      });
    },
  };
};

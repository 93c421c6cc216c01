import type { Question } from "../../../engine/create-asker.js";
import { spanEncoding } from "../../../engine/encoding/span-encoding.js";
import type { Finding, OpenTask } from "../../../engine/task.js";
import { splitLines, splitList } from "../../../models/asking/split-list.js";
import { readPrompt } from "../../../models/read-prompt.js";
import { loadWordLists } from "../../../text/load-phrase-table.js";
import { sentenceAt } from "../../../text/sentence.js";
import { overlaps } from "../../../text/span.js";
import type { MedicationStatus } from "../../../timeline/drug-status.js";
import { describeReading, drugKey } from "../describe-reading.js";
import { createRulesReader } from "../rules/create-rules-reader.js";

const { anyOf, entries } = loadWordLists("medication-replies.tsv");
const WORDINGS = new Map(entries("status") as [string, MedicationStatus][]);
const STATUS = `(${anyOf("status")})\\b`;
const STATUS_FIRST = new RegExp(`^${STATUS}(?: (?:medications?|drugs?))?\\s*:(.*)`, "i");
const STATUS_AFTER = new RegExp(`([^,;].*?)(?:[:(]|\\s[-–])\\s*(?:status: )?${STATUS}[^,;]*`, "gi");
const LEADING = new RegExp(`^(?:(?:${anyOf("route")}|[\\d.]+ ?${anyOf("unit")}(?: of)?) )+`, "i");
const TRAILING = new RegExp(`\\s(?:[\\d(]|${anyOf("route", "after name")}\\b).*`, "i");
const LONGEST_LINE = 1000;

/** Whether a list of "Drug: status" stops in a drug's name or status, as in "aspirin: active, metformin: disc". */
function stopsInEntry(lines: readonly string[]): boolean {
  const line = lines.at(-1) ?? "";
  // With a drug to a line, what follows a status is a remark.
  if (lines.length > 1 && line.search(STATUS_AFTER) >= 0) return false;
  const [name, status = ""] = line
    .replace(STATUS_AFTER, "")
    .toLowerCase()
    .split(/:|\s[-–]/);
  // "No other medications are mentioned" is no drug's name.
  if (status === "" && /\b(?:no|are|is|were|medications?|drugs?)\b/.test(name)) return false;
  return /\p{L}/u.test(name) && [...WORDINGS.keys()].some((wording) => wording.startsWith(status.trim()));
}

/** Reads "Drug: status", "Drug (status)" and "Active: a, b", without doses and routes. Undefined for any other reply. */
export function resolveStatuses(reply: string): { drug: string; status: MedicationStatus }[] | undefined {
  const lines = splitLines(reply).map((line) => line.slice(0, LONGEST_LINE));
  let heading: string | undefined;
  const pairs = lines.flatMap((line) => {
    const first = STATUS_FIRST.exec(line);
    if (first) heading = first[1];
    const after = first ? [] : [...line.matchAll(STATUS_AFTER)].map(([, drug, word]) => [drug, word]);
    if (after.length > 0 || !heading) return after;
    return splitList(first?.[2] ?? line).map((drug) => [drug, heading ?? ""]);
  });
  if (lines.length > 0 && pairs.length === 0 && !heading) return undefined;
  const last = lines.at(-1);
  if (last && !heading && reply.endsWith(last) && !/[!)]$/.test(last) && stopsInEntry(lines)) return undefined;
  return pairs.flatMap(([written, word]) => {
    const drug = written.trim().replace(LEADING, "").replace(TRAILING, "");
    const status = WORDINGS.get(word.toLowerCase());
    return drug && status ? { drug, status } : [];
  });
}

const question = (text: string): Question<Finding[]> => ({
  system: readPrompt("medications-instructions", { example: readPrompt("medications-example") }),
  examples: readPrompt("medications-example"),
  user: (passage) => readPrompt("medications-question", { passage }),
  maxReplyTokens: (characters) => 60 + characters / 3,
  resolve: (reply, grounder) =>
    resolveStatuses(reply)?.flatMap(({ drug, status }): Finding | [] => {
      const first = grounder.ground(drug);
      if (!first) return [];
      const spans = grounder.places(drug).map(({ start, end }) => ({ start, end }));
      return { value: text.slice(first.start, first.end), spans, fields: { status }, source: "model" };
    }),
});

/** A drug that several chunks name takes its last status, though `neither` undoes no other. */
function mergeRows(rows: Finding[]): Finding[] {
  const merged = new Map<string | undefined, Finding>();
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
  const readRelations = createRulesReader(ontology, { needsReasons: false });
  return {
    hasRules: true,
    encoding: spanEncoding({ field: "status", finish: mergeRows }),
    groups: ["drug"],
    async read(tagged, { ask, isCascade }) {
      const { text } = tagged.note;
      if (ask && !isCascade) return mergeRows((await ask.inChunks(question(text))).flat());
      const rows = new Map<string, Finding>();
      const guessed = new Set<Finding>();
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
        const isSame = ({ spans }: Finding) => spans.some((span) => row.spans.some((own) => overlaps(own, span)));
        const answer = guessed.has(row) && answers.findLast(isSame);
        return answer ? { ...row, fields: answer.fields, source: "model" } : row;
      });
    },
  };
};

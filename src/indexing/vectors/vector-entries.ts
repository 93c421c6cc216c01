import { estimateTokens } from "../../models/chat-model.js";
import type { Group } from "../../ontology/concept.js";
import type { Store } from "../../ontology/store/store.js";
import type { VectorEntry } from "./vector-index.js";

export const DEFAULT_GROUPS: readonly Group[] = ["drug", "disorder", "finding", "procedure", "lab"];

export interface VectorSelection {
  groups?: readonly Group[];
  /** Takes in the releases' synonyms too, which are several for each name. */
  synonyms?: boolean;
  /** Embeds chunks of the concept file of about this many tokens, in place of single terms. */
  chunkTokens?: number;
}

/** The names and brands of the groups' concepts, and every term of the starter vocabulary and of users' tables. */
function* termEntries(store: Store, { groups = DEFAULT_GROUPS, synonyms }: VectorSelection): Generator<VectorEntry> {
  const ids = new Map<number, string>();
  for (const { row, concept } of store.conceptsIn(groups)) ids.set(row, concept.id);
  for (const { text, row, kind, curated } of store.terms()) {
    const key = ids.get(row);
    if (key && (synonyms || curated || kind === "name" || kind === "brand")) yield { text, key };
  }
}

/** The concept file has a line `ID|term` for each term, as MRCONSO does. A line is never cut. */
function* chunkEntries(terms: Iterable<VectorEntry>, chunkTokens: number): Generator<VectorEntry> {
  let lines: string[] = [];
  let tokens = 0;
  for (const { text, key } of terms) {
    const line = `${key}|${text}`;
    const size = estimateTokens(line) + 1;
    if (lines.length > 0 && tokens + size > chunkTokens) {
      yield { text: lines.join("\n"), key: "" };
      lines = [];
      tokens = 0;
    }
    lines.push(line);
    tokens += size;
  }
  if (lines.length > 0) yield { text: lines.join("\n"), key: "" };
}

/** A chunk without the lines whose term its concept no longer has. */
export function currentLines(store: Store, chunk: string): string {
  const isCurrent = (line: string) =>
    store.hasTerm(line.slice(0, line.indexOf("|")), line.slice(line.indexOf("|") + 1));
  return chunk.split("\n").filter(isCurrent).join("\n");
}

export function vectorEntries(store: Store, selection: VectorSelection): Iterable<VectorEntry> {
  const terms = termEntries(store, selection);
  return selection.chunkTokens ? chunkEntries(terms, selection.chunkTokens) : terms;
}

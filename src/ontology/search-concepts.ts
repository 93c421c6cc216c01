import type { ConceptGraph } from "./ontology.js";
import { parseCode } from "./parse-code.js";

const MAX_WORDS = 20;
const CANDIDATES = 2000;
const MIN_SIMILARITY = 0.5;

/** Rows of concepts, best first: those with that code or term, then those whose terms hold all its words. */
export function findRows(graph: ConceptGraph, text: string, limit: number): number[] {
  const words = wordsOf(text);
  const rows = new Set<number>();
  const add = (found: readonly number[]) => {
    for (const row of found) rows.add(graph.headOf(row));
  };
  if (parseCode(text)) add(graph.rowsWithCode(text));
  if (rows.size > 0 || words.length === 0) return [...rows];
  for (const source of graph.sources) add(source.named(text).map(({ row }) => row));
  for (const source of graph.sources) if (rows.size < limit) add(source.rowsHolding(words, limit + rows.size));
  return [...rows].slice(0, limit);
}

/** Rows of the concepts whose terms are spelled most like `text`. */
export function similarRows(graph: ConceptGraph, text: string, limit: number): number[] {
  const wanted = letterPairs(text);
  const scores = new Map<number, number>();
  const consider = (row: number, terms: readonly { text: string }[]) => {
    for (const term of terms) {
      const pairs = letterPairs(term.text);
      const score = (2 * [...pairs].filter((pair) => wanted.has(pair)).length) / (pairs.size + wanted.size);
      if (score > (scores.get(row) ?? MIN_SIMILARITY)) scores.set(row, score);
    }
  };
  const [starter, ...others] = graph.sources;
  for (let row = 0; row < starter.end; row++) consider(row, starter.termsAt(row));
  // A release is too large to compare whole, and misspelled words mostly begin right.
  const beginnings = wordsOf(text).map((word) => word.slice(0, 4));
  for (const source of beginnings.length > 0 ? others : []) {
    for (const row of source.rowsHolding(beginnings, CANDIDATES)) consider(graph.headOf(row), source.termsAt(row));
  }
  const best = [...scores].sort((a, b) => b[1] - a[1]).slice(0, limit);
  return best.map(([row]) => row);
}

function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu)?.slice(0, MAX_WORDS) ?? [];
}

function letterPairs(text: string): Set<string> {
  const padded = ` ${text.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

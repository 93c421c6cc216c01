import { linesOf } from "../../platform/files/read-text.js";
import { UnreadableError } from "../../platform/unreadable-error.js";
import type { Entity } from "../drugs/scoring/corpus.js";

const CONCEPT = /^c=".*" (\d+):(\d+) (\d+):(\d+)\|\|t="([^"]+)"/;

/** Reads an i2b2 2010 `.con` file. Lines count from 1 and words from 0, and the last word is part of the span. */
export function parseI2b2Concepts(concepts: string, { file, text }: { file: string; text: string }): Entity[] {
  const lines = [...text.matchAll(/[^\n]*\n?/g)].map((line) =>
    [...line[0].matchAll(/\S+/g)].map(({ 0: word, index }) => ({
      start: line.index + index,
      end: line.index + index + word.length,
    })),
  );
  return linesOf(concepts).flatMap((line, at) => {
    if (line.trim() === "") return [];
    const match = CONCEPT.exec(line.trim());
    if (!match) throw new UnreadableError(file, "this is not a concept of i2b2 2010", at + 1);
    const [first, last] = [1, 3].map((part) => lines[Number(match[part]) - 1]?.[Number(match[part + 1])]);
    if (!first || !last) throw new UnreadableError(file, "the text has no such line and word", at + 1);
    return { type: match[5], start: first.start, end: last.end };
  });
}

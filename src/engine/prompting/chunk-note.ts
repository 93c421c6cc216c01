import type { TaggedNote } from "../../mapper/mention.js";
import { append } from "../../platform/collections.js";
import type { Piece } from "./passage.js";

const LONGEST_PIECE = 400;

/** A run-on sentence is cut after a comma or semicolon if it has one, and else at a space. */
export function piecesOf({ note, sentences }: TaggedNote, sentence: number): Piece[] {
  const pieces: Piece[] = [];
  let { start, end } = sentences[sentence];
  while (end - start > LONGEST_PIECE) {
    const window = note.text.slice(start, start + LONGEST_PIECE);
    const [head] = /^.+[,;]\s/s.exec(window) ?? /^.+\s/s.exec(window) ?? [window];
    pieces.push({ sentence, start, end: start + head.length });
    start += head.length;
  }
  return [...pieces, { sentence, start, end }];
}

const sizeOf = (pieces: readonly Piece[]): number => pieces.reduce((sum, { start, end }) => sum + end - start, 0);

/**
 * Packs the sentences, given by index and in order, into chunks of about `characters`. A section that fits is kept whole.
 * Where one must be cut, the next chunk repeats a piece, so that a relation across the cut is seen.
 */
export function chunkNote(tagged: TaggedNote, asked: readonly number[], characters: number): Piece[][] {
  const sections = new Map<number, Piece[]>();
  for (const sentence of asked) {
    const { headingSentence } = tagged.sentences[sentence];
    for (const piece of piecesOf(tagged, sentence)) append(sections, headingSentence, piece);
  }
  const chunks: Piece[][] = [];
  let chunk: Piece[] = [];
  const cut = (repeated: Piece[]) => {
    if (chunk.length > 0) chunks.push(chunk);
    chunk = repeated;
  };
  for (const section of sections.values()) {
    if (sizeOf(chunk) + sizeOf(section) > characters) cut([]);
    for (const piece of section) {
      if (sizeOf(chunk) + sizeOf([piece]) > characters) {
        const last = chunk.slice(-1);
        cut(sizeOf([...last, piece]) <= characters / 2 ? last : []);
      }
      chunk.push(piece);
    }
  }
  cut([]);
  return chunks;
}

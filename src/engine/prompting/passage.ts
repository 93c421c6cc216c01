import type { TaggedNote } from "../../mapper/mention.js";
import { append } from "../../platform/collections.js";
import type { Span } from "../../text/span.js";

/** A sentence, or a part of a long one: the least that a prompt is split into. */
export interface Piece extends Span {
  sentence: number;
}

/** What one prompt shows of a note. */
export interface Passage {
  tagged: TaggedNote;
  pieces: readonly Piece[];
  /** The pieces, joined where nothing lies between them. */
  stretches: Span[];
  text: string;
}

/** A stretch that starts inside a section is shown under its heading, so that allergies stay allergies. */
export function passageOf(tagged: TaggedNote, pieces: readonly Piece[]): Passage {
  const { note, sentences, tokens } = tagged;
  const stretches: Piece[] = [];
  for (const [at, piece] of pieces.entries()) {
    const follows = at > 0 && piece.sentence - pieces[at - 1].sentence <= 1;
    if (follows) stretches[stretches.length - 1].end = piece.end;
    else stretches.push({ ...piece });
  }
  const lines = stretches.map(({ start, end, sentence }) => {
    const heading = sentences[sentences[sentence].headingSentence];
    const isCutOff = heading && heading.start < start && heading.bodyToken > heading.firstToken;
    const title = isCutOff ? `${note.text.slice(heading.start, tokens.ends[heading.bodyToken - 1])} ... ` : "";
    return title + note.text.slice(start, end);
  });
  // Padding costs tokens, while line breaks tell list items apart.
  const text = lines.join("\n").replace(/\s+/g, (gap) => (/[\r\n]/.test(gap) ? "\n" : " "));
  return { tagged, pieces, stretches, text };
}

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

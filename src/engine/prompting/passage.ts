import type { TaggedNote } from "../../mapper/mention.js";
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

import { type Index, openStarter } from "../../indexing/open-index.js";
import type { Pieces, WordPieces } from "../../models/encoder/word-pieces.js";
import type { ModelInput } from "../../models/onnx/open-session.js";
import type { Group } from "../../ontology/concept.js";
import { firstWhere } from "../../text/first-where.js";
import type { Span } from "../../text/span.js";
import { joinParts } from "./windows.js";

/** The token type of a mention's first word. Its other words have the next. Trained encoders depend on these. */
const HINTS: Partial<Record<Group, number>> = { drug: 2, disorder: 4, finding: 6, procedure: 8, lab: 10 };

let starter: Promise<Index> | undefined;

/** The words from `first` to `last` that a span touches. */
export function wordsAt({ words }: Pieces, { start, end }: Span): { first: number; last: number } {
  return {
    first: firstWhere(words.length, (at) => words[at].end > start),
    last: firstWhere(words.length, (at) => words[at].start >= end) - 1,
  };
}

/**
 * Splits a text, and tells the encoder through token types where the mapper finds concepts: a small model knows few
 * drugs and diseases. Only the starter vocabulary is asked, so that an encoder reads alike with any index.
 */
export async function hintedPieces(text: string, tokenizer: WordPieces) {
  starter ??= openStarter();
  const pieces = tokenizer.split(text);
  /** Where the pieces of a word begin. One past the last word is their end. */
  const pieceOf = (word: number): number => pieces.words[word]?.piece ?? pieces.ids.length;
  const hints = pieces.ids.map(() => 0);
  for (const mention of (await starter).mapper.tag({ id: "", patient: "", text }).mentions) {
    const hint = mention.concept && !mention.nested && HINTS[mention.concept.group];
    const { first, last } = wordsAt(pieces, mention);
    if (hint && first <= last) {
      hints.fill(hint + 1, pieceOf(first), pieceOf(last + 1)).fill(hint, pieceOf(first), pieceOf(first + 1));
    }
  }
  const inputOf = ({ start, end }: Span): Required<ModelInput> => ({
    ids: joinParts(tokenizer, [pieces.ids.slice(start, end)]).ids,
    types: [0, ...hints.slice(start, end), 0],
  });
  return { ...pieces, pieceOf, inputOf };
}

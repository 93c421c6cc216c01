import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../../platform/collections.js";
import { asUnreadable } from "../../platform/errors.js";
import type { Span } from "../../text/span.js";
import type { OnnxRuntime } from "../onnx-runtime.js";

/** A word, and the place of its first piece among a text's ids. */
export interface Word extends Span {
  piece: number;
}

export interface Pieces {
  ids: number[];
  words: Word[];
}

export interface WordPieces {
  /** The ids that open a sequence and that close each of its parts. */
  opening: number;
  closing: number;
  split(text: string, span?: Span): Pieces;
}

/** As BERT splits a text: at white space, and around each punctuation mark. Note text can spell no special token. */
export const WORDS = /[^\s\p{P}$+<=>^`|~]+|\S/gu;

const WORDS_REMEMBERED = 500_000;

/** Reads a Hugging Face folder's tokenizer. Each word is cut once, which gives offsets and makes long input cheap. */
export function openWordPieces({ Tokenizer }: OnnxRuntime, folder: string): WordPieces {
  const path = join(folder, "tokenizer.json");
  let tokenizer: InstanceType<typeof Tokenizer>;
  try {
    tokenizer = new Tokenizer(JSON.parse(readFileSync(path, "utf8")), {});
  } catch (error) {
    throw asUnreadable(error, path);
  }
  const [opening, closing] = tokenizer.encode("").ids;
  const known = new Map<string, number[]>();
  return {
    opening,
    closing,
    split(text, span = { start: 0, end: text.length }) {
      if (known.size > WORDS_REMEMBERED) known.clear();
      const pieces: Pieces = { ids: [], words: [] };
      for (const { 0: word, index } of text.slice(span.start, span.end).matchAll(WORDS)) {
        const start = span.start + index;
        // Byte-pair vocabularies spell a word differently after a space.
        const spaced = start > (pieces.words.at(-1)?.end ?? start) ? ` ${word}` : word;
        const ids = cached(known, spaced, () => tokenizer.encode(spaced, { add_special_tokens: false }).ids);
        if (ids.length > 0) pieces.words.push({ start, end: start + word.length, piece: pieces.ids.length });
        for (const id of ids) pieces.ids.push(id);
      }
      return pieces;
    },
  };
}

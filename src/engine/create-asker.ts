import type { TaggedNote } from "../mapper/mention.js";
import { askInParts, askInTurn } from "../models/asking/ask.js";
import { createGrounder, type Grounder } from "../models/asking/create-grounder.js";
import { addDropped, type Dropped } from "../models/asking/dropped.js";
import { type ChatModel, type ChatRequest, ModelError, TooLongError } from "../models/chat-model.js";
import { defuseText, readPrompt } from "../models/read-prompt.js";
import type { Span } from "../text/span.js";
import type { Knowledge } from "./prompting/knowledge.js";
import { chunkNote, type Passage, type Piece, passageOf, piecesOf } from "./prompting/passage.js";

export interface Question<Result> extends Pick<ChatRequest, "system" | "schema"> {
  /** The prompt around the passage's text, which is already defused. Hints go before it. */
  user(text: string): string;
  maxReplyTokens: number | ((characters: number) => number);
  /** The text of the prompt's examples, so that words copied from them are counted as such. */
  examples?: string;
  /** Undefined for a reply that cannot be used. It may run twice, each time with a fresh grounder. */
  resolve(reply: string, grounder: Grounder, passage: Passage): Result | undefined;
}

/** A question that goes unanswered gives no result, and marks the note as failed. */
export interface Asker {
  /** Asks about the whole note, or the given sentences, in chunks. Gives a result a chunk, in order. */
  inChunks<Result>(question: Question<Result>, sentences?: readonly number[]): Promise<Result[]>;
  /** Asks about a span's sentence, with so many characters around it. Each question is the fallback of the one before. */
  around<Result>(
    span: Span,
    reach: { before: number; after: number },
    ...questions: Question<Result>[]
  ): Promise<Result | undefined>;
}

export interface AskerOptions {
  model: ChatModel;
  knowledge?: Knowledge;
  chunkCharacters: number;
  signal?: AbortSignal;
  onFailure(reason: string): void;
  /** Counts the quotes that are not in the note. */
  dropped: Dropped;
}

export function createAsker(tagged: TaggedNote, options: AskerOptions): Asker {
  const { model, knowledge, chunkCharacters, signal } = options;
  const everySentence = [...tagged.sentences.keys()];
  let everyPiece: Piece[] | undefined;

  async function ask<Result>(pieces: readonly Piece[], questions: Question<Result>[], divisible = false) {
    const passage = passageOf(tagged, pieces);
    const hints = await knowledge?.(passage, signal);
    const told = hints?.text ? `${defuseText(readPrompt(`task-hints-${hints.kind}`, { terms: hints.text }))}\n\n` : "";
    const attempts = questions.map(({ system, schema, user, maxReplyTokens: most, examples, resolve }) => {
      const maxReplyTokens = typeof most === "number" ? most : Math.ceil(most(passage.text.length));
      return {
        request: { system, schema, user: told + user(defuseText(passage.text)), maxReplyTokens, divisible, signal },
        resolve(reply: string) {
          const grounder = createGrounder(tagged.note.text, passage.stretches, examples);
          const result = resolve(reply, grounder, passage);
          return result === undefined ? undefined : { result, dropped: grounder.dropped };
        },
      };
    });
    try {
      const { result, dropped } = await askInTurn(model, attempts);
      addDropped(options.dropped, dropped);
      return [result];
    } catch (error) {
      if (!(error instanceof ModelError) || (divisible && error instanceof TooLongError)) throw error;
      options.onFailure(error.message);
      return [];
    }
  }

  return {
    async inChunks(question, sentences = everySentence) {
      const parts = chunkNote(tagged, sentences, chunkCharacters).map((chunk) =>
        askInParts(chunk, (pieces, divisible) => ask(pieces, [question], divisible)),
      );
      return (await Promise.all(parts)).flatMap((results) => results.flat());
    },
    async around({ start, end }, { before, after }, ...questions) {
      everyPiece ??= everySentence.flatMap((sentence) => piecesOf(tagged, sentence));
      const near = everyPiece.filter((piece) => piece.end > start - before && piece.start < end + after);
      return (await ask(near, questions))[0];
    },
  };
}

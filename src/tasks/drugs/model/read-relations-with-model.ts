import { chunkNote } from "../../../engine/prompting/chunk-note.js";
import type { Hints, Knowledge } from "../../../engine/prompting/knowledge.js";
import { type Piece, passageOf } from "../../../engine/prompting/passage.js";
import type { PromptSettings } from "../../../engine/prompting/prompt-settings.js";
import type { TaggedNote } from "../../../mapper/mention.js";
import { askAndResolve } from "../../../models/asking/ask-and-resolve.js";
import { askInParts } from "../../../models/asking/ask-in-parts.js";
import { type ChatModel, ModelError, TooLongError } from "../../../models/chat-model.js";
import { RELATION_TYPES, type Reading, type RelationType } from "../relation.js";
import { answerSchema, resolveAnswer } from "./answer.js";
import { groundAnswer } from "./ground-answer.js";
import { mergeReadings } from "./merge-readings.js";
import { unsettledSentences } from "./unsettled-sentences.js";
import { EXAMPLE_TEXT, writeInstructions, writeQuestion } from "./write-prompt.js";

export interface ModelReaderOptions extends Pick<PromptSettings, "types" | "calls" | "chunkCharacters"> {
  model: ChatModel;
  knowledge?: Knowledge;
  /** Makes this the cascade: all that the rules found stands, and the model adds reasons and harms. */
  rules?: Reading;
  signal?: AbortSignal;
}

const LEAST_REPLY_TOKENS = 128;

/** Reads one note. A part that cannot be answered sets `failure`, and what the other parts gave is kept. */
export async function readRelationsWithModel(tagged: TaggedNote, options: ModelReaderOptions): Promise<Reading> {
  const { model, knowledge, calls, chunkCharacters, rules, signal } = options;
  const wanted = RELATION_TYPES.filter(
    (type) => options.types.includes(type) && (!rules || type === "Reason" || type === "ADE"),
  );
  const hintsByPlace = new Map<string, Promise<Hints> | undefined>();

  async function ask(pieces: readonly Piece[], types: readonly RelationType[], divisible: boolean): Promise<Reading> {
    const passage = passageOf(tagged, pieces);
    const place = JSON.stringify(passage.stretches);
    if (!hintsByPlace.has(place)) hintsByPlace.set(place, knowledge?.(passage, signal));
    const request = {
      system: writeInstructions(types),
      user: writeQuestion(passage.text, await hintsByPlace.get(place)),
      schema: answerSchema(types),
      // A medication list's answer has about as many tokens as the list has characters.
      maxReplyTokens: LEAST_REPLY_TOKENS + Math.ceil(passage.text.length / (types.length > 2 ? 1 : 3)),
      divisible,
      signal,
    };
    try {
      const answer = await askAndResolve(model, request, resolveAnswer);
      for (const drug of answer) drug.facts = drug.facts.filter(({ type }) => types.includes(type));
      return groundAnswer(answer, passage, EXAMPLE_TEXT);
    } catch (error) {
      if (!(error instanceof ModelError) || (divisible && error instanceof TooLongError)) throw error;
      return { drugs: [], relations: [], failure: { reason: error.message, reply: error.reply?.text } };
    }
  }

  const sentences = rules ? unsettledSentences(tagged, rules) : [...tagged.sentences.keys()];
  const chunks = wanted.length > 0 ? chunkNote(tagged, sentences, chunkCharacters) : [];
  const readings = await Promise.all(
    (calls === "per-type" ? wanted.map((type) => [type]) : [wanted]).flatMap((types) =>
      chunks.map((chunk) => askInParts(chunk, (pieces, divisible) => ask(pieces, types, divisible))),
    ),
  );
  return mergeReadings([...(rules ? [rules] : []), ...readings.flat()]);
}

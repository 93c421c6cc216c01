export interface ChatRequest {
  /** The part that many requests share. It goes first, so that prefix caches can reuse it. */
  system: string;
  user: string;
  /** A JSON Schema for the reply, enforced where the model can. Strict endpoints want every property required. */
  schema?: Record<string, unknown>;
  /** For the answer alone: a reasoning model is given room to think on top of it. */
  maxReplyTokens: number;
  /** Whether a reply can be used. One that cannot is stored, but never replayed as an answer. */
  accepts?: (text: string) => boolean;
  /** The caller meets a `TooLongError` by asking in parts, so that error is an outcome to replay, not one to retry. */
  divisible?: boolean;
  /** The patient or note whose text this is. A run sets it, so that its store knows whose each prompt is. */
  item?: string;
  signal?: AbortSignal;
}

export interface ChatReply {
  text: string;
  promptTokens: number;
  replyTokens: number;
}

/** Answers at temperature 0. A `ModelError` fails one question; any other error stops the run. */
export interface ChatModel {
  name: string;
  complete(request: ChatRequest): Promise<ChatReply>;
}

/** A question went unanswered. The message goes into files, so it names no option and holds no note text. `reply` may. */
export class ModelError extends Error {
  override name = "ModelError";

  constructor(
    message: string,
    /** Whatever came back, with the tokens that it cost. */
    readonly reply?: ChatReply,
  ) {
    super(message);
  }
}

/** Why each question of a dry run goes unanswered. */
export const DRY_RUN = "a dry run asks nothing";

/** The prompt is past the context window, or the reply was cut off. */
export class TooLongError extends ModelError {
  override name = "TooLongError";
}

/** The server ended the reply, but it is no answer to the question. */
export class UnusableReplyError extends ModelError {
  override name = "UnusableReplyError";

  constructor(reply: ChatReply, message = "the model's reply could not be read as an answer") {
    super(message, reply);
  }
}

/** The endpoint failed, through no fault of the question. */
export class EndpointError extends ModelError {
  override name = "EndpointError";

  constructor(
    message: string,
    reply?: ChatReply,
    /** `afterMs` is the wait that the endpoint asked for. */
    readonly retry: { afterMs?: number } | false = {},
  ) {
    super(message, reply);
  }
}

// Common tokenizers take a short word whole, a long one in pieces, and digits and marks nearly one by one.
const PIECE = /[a-z]{1,7}|[^ ]/gi;
const CHAT_TEMPLATE_TOKENS = 12;
const ESTIMATE_MARGIN = 1.15;

/** An estimate that needs no vocabulary, and so no download. */
export function estimateTokens(text: string): number {
  return text.match(PIECE)?.length ?? 0;
}

export function estimatePromptTokens({ system, user }: ChatRequest): number {
  return estimateTokens(system) + estimateTokens(user) + CHAT_TEMPLATE_TOKENS;
}

/** The most that a call is likely to take, prompt and reply together. */
export function estimateMostTokens(request: ChatRequest): number {
  return Math.ceil(estimatePromptTokens(request) * ESTIMATE_MARGIN) + request.maxReplyTokens;
}

/** A reply with the counts that the model gave, or estimates where it gave none, so that a budget still holds. */
export function countedReply(
  request: ChatRequest,
  text: string,
  promptTokens?: number,
  replyTokens?: number,
): ChatReply {
  return {
    text,
    promptTokens: promptTokens || estimatePromptTokens(request),
    replyTokens: replyTokens || estimateTokens(text),
  };
}

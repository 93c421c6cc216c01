import { type ChatModel, type ChatRequest, TooLongError, UnusableReplyError } from "../chat-model.js";
import { resolveReply } from "./finished-answer.js";

/** Asks, and turns the reply into a result. `resolve` returns undefined for a reply it cannot use, and may run twice. */
export async function askAndResolve<Result>(
  model: ChatModel,
  request: Omit<ChatRequest, "accepts">,
  resolve: (text: string) => Result | undefined,
): Promise<Result> {
  const reply = await model.complete({ ...request, accepts: (text) => resolveReply(text, resolve) !== undefined });
  const result = resolveReply(reply.text, resolve);
  if (result === undefined) throw new UnusableReplyError(reply);
  return result;
}

interface Attempt<Result> {
  request: Omit<ChatRequest, "accepts">;
  resolve(reply: string): Result | undefined;
}

/** Falls back to the next prompt while a reply gives nothing usable. Only the last one's can fail the question. */
export async function askInTurn<Result>(model: ChatModel, attempts: readonly Attempt<Result>[]): Promise<Result> {
  const [{ request, resolve }, ...fallbacks] = attempts;
  if (fallbacks.length === 0) return askAndResolve(model, request, resolve);
  // A useless or cut-off reply is an outcome here, so that a resumed run replays it and goes on to the fallback.
  const reply = await model.complete({ ...request, divisible: true }).catch((error) => {
    if (!(error instanceof TooLongError)) throw error;
  });
  const result = reply ? resolveReply(reply.text, resolve) : undefined;
  return result === undefined ? askInTurn(model, fallbacks) : result;
}

/**
 * Asks about all the pieces at once and, where that is too long, about each half in turn. Gives one result for each part.
 * `ask` should pass `divisible` on in its request.
 */
export async function askInParts<Piece, Result>(
  pieces: readonly Piece[],
  ask: (part: readonly Piece[], divisible: boolean) => Promise<Result>,
): Promise<Result[]> {
  const divisible = pieces.length > 1;
  try {
    return [await ask(pieces, divisible)];
  } catch (error) {
    if (!(divisible && error instanceof TooLongError)) throw error;
    const middle = pieces.length >> 1;
    // In turn, so that a model which never stops talking costs one path down, not a call for every piece.
    return [...(await askInParts(pieces.slice(0, middle), ask)), ...(await askInParts(pieces.slice(middle), ask))];
  }
}

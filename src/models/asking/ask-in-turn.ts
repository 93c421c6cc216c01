import { type ChatModel, type ChatRequest, TooLongError } from "../chat-model.js";
import { askAndResolve } from "./ask-and-resolve.js";
import { resolveReply } from "./finished-answer.js";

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

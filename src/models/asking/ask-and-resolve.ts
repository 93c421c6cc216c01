import { type ChatModel, type ChatRequest, UnusableReplyError } from "../chat-model.js";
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

import { type ChatModel, TooLongError } from "../chat-model.js";
import { estimateMostTokens } from "../estimate-tokens.js";

/** Fails a prompt that may not fit the context window before it is sent, since some servers cut it silently. */
export function withWindow(model: ChatModel, window: number): ChatModel {
  return {
    name: model.name,
    async complete(request) {
      if (estimateMostTokens(request) <= window) return model.complete(request);
      throw new TooLongError(`the prompt is past the context window of ${window} tokens`);
    },
  };
}

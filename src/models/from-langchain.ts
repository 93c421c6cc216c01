import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { HumanMessage, SystemMessage } from "@langchain/core/messages";
import { RefusedError } from "../platform/errors.js";
import { type ChatModel, countedReply, EndpointError, ModelError, TooLongError } from "./chat-model.js";
import { classifyFailure, endingOf, looksCut } from "./endpoint/classify-failure.js";
import { checkLangChainClient } from "./network/guard-forwarding.js";

/** Any LangChain chat model, with the settings that it was made with. */
export function fromLangChain(model: BaseChatModel, name: string, allowHosts: readonly string[] = []): ChatModel {
  const guard = checkLangChainClient(model, allowHosts);
  if ("streaming" in model && model.streaming) {
    throw new RefusedError("Make the model without `streaming`, with which LangChain downloads a vocabulary.");
  }
  return {
    name,
    async complete(request) {
      await guard(request.signal);
      const messages = [new SystemMessage(request.system), new HumanMessage(request.user)];
      // `invoke` would hand the prompt to tracers, callbacks and the verbose log. This is the call beneath them.
      const { generations } = await model
        ._generate(messages, { signal: request.signal, maxRetries: 0 })
        .catch((error) => {
          request.signal?.throwIfAborted();
          throw classifyFailure(error, { where: name, hasAnswered: guard.hasAnswered });
        });
      guard.hasAnswered = true;
      const [{ message, generationInfo }] = generations;
      const { usage_metadata: usage } = message as { usage_metadata?: { input_tokens: number; output_tokens: number } };
      const reply = countedReply(request, message.text, usage?.input_tokens, usage?.output_tokens);
      const details: Record<string, unknown> = { ...message.response_metadata, ...generationInfo };
      const ending = endingOf(
        details.finish_reason ?? details.stop_reason ?? details.done_reason ?? details.finishReason,
      );
      if (ending === "cut") throw new TooLongError("the reply was cut off", reply);
      if (ending === "filtered") throw new ModelError("a content filter refused the reply", reply);
      if (ending === "broken") throw new EndpointError(`${name} broke off its reply`, reply);
      if (looksCut(request, usage?.input_tokens ?? 0)) throw new TooLongError("the server cut the prompt", reply);
      return reply;
    },
  };
}

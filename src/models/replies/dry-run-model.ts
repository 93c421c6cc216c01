import { type ChatModel, type ChatRequest, DRY_RUN, ModelError } from "../chat-model.js";
import { estimatePromptTokens } from "../estimate-tokens.js";
import { addCall, type ModelSummary } from "./model-summary.js";

/** Stands in for the model in a dry run. It counts each prompt, and each reply at its limit, and answers none. */
export function dryRunModel(summary: ModelSummary, onRequest: (request: ChatRequest) => void): ChatModel {
  return {
    name: summary.name,
    async complete(request) {
      addCall(summary, { promptTokens: estimatePromptTokens(request), replyTokens: request.maxReplyTokens });
      onRequest(request);
      throw new ModelError(DRY_RUN);
    },
  };
}

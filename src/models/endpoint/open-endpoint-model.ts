import { ChatOpenAICompletions, type OpenAIClient } from "@langchain/openai";
import { RefusedError } from "../../platform/refused-error.js";
import {
  type ChatModel,
  type ChatRequest,
  EndpointError,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "../chat-model.js";
import { countedReply, estimateMostTokens } from "../estimate-tokens.js";
import { guardForwarding } from "../network/guard-forwarding.js";
import { guardedFetch } from "../network/guarded-fetch.js";
import { hasReasoning } from "../reasoning.js";
import { wholeJson } from "../whole-json.js";
import { classifyFailure } from "./classify-failure.js";
import { guessDialect, lessonFrom, replyLimit, requestBody } from "./dialect.js";
import { endingOf } from "./ending.js";
import type { Endpoint } from "./locate-endpoint.js";
import { readMessage } from "./read-message.js";
import { looksCut, ollamaWindow } from "./silent-cut.js";

const NEVER_MS = 2 ** 31 - 1;

/** The client drops an error's body unless it has an `error` field, which those of older vLLM and of gateways lack. */
function keepingErrorBodies(send: typeof fetch): typeof fetch {
  return async (input, init) => {
    const response = await send(input, init);
    if (response.status < 400) return response;
    const body = await response.text();
    const { status, headers } = response;
    return new Response(/^\s*\{\s*"error"\s*:\s*\{/.test(body) ? body : JSON.stringify({ error: { message: body } }), {
      status,
      headers: [...headers],
    });
  };
}

function createClient({ url, apiKey, query }: Endpoint, send: typeof fetch): OpenAIClient {
  const chat = new ChatOpenAICompletions({
    apiKey,
    timeout: NEVER_MS,
    // The address keeps LANGSMITH_GATEWAY out, and the log level keeps OPENAI_LOG from printing prompts.
    configuration: { baseURL: url.href, fetch: send, defaultQuery: query, logLevel: "off" },
  });
  // `invoke` traces and prints prompts when variables say so, and its parser throws away a cut or fenced reply.
  chat._getClientOptions(undefined);
  return chat.client;
}

/** A model at an OpenAI-compatible endpoint. Each call is one attempt. */
export function openEndpointModel(name: string, endpoint: Endpoint, allowHosts: readonly string[] = []): ChatModel {
  const send = guardedFetch(endpoint.url, allowHosts);
  const guard = guardForwarding(name, endpoint, allowHosts);
  const client = createClient(endpoint, keepingErrorBodies(send));
  const where = endpoint.url.origin;
  let dialect = guessDialect(name);
  let window: number | undefined;

  async function post(request: ChatRequest): Promise<OpenAIClient.ChatCompletion> {
    const used = dialect;
    try {
      return await client.chat.completions.create(requestBody(name, request, used), {
        signal: request.signal,
        headers: endpoint.headers,
      });
    } catch (error) {
      request.signal?.throwIfAborted();
      const failure = classifyFailure(error, { where, hasAnswered: guard.hasAnswered });
      const lesson = failure instanceof EndpointError && failure.reply && lessonFrom(failure.reply.text, used);
      if (!lesson) throw failure;
      dialect = { ...dialect, ...lesson };
      return post(request);
    }
  }

  async function complete(request: ChatRequest) {
    if (window && estimateMostTokens(request) > window)
      throw new TooLongError(`the prompt is past Ollama's window of ${window} tokens`);
    await guard(request.signal);
    const hadRoomToThink = dialect.thinks;
    const completion = await post(request);
    const choice = completion?.choices?.[0];
    if (!choice?.message) {
      const message = `${where} did not answer with a chat completion`;
      if (!guard.hasAnswered && /^\s*<(!doctype|html)/i.test(String(completion)))
        throw new RefusedError(`${message}, but a web page. Check --base-url.`);
      throw new EndpointError(message, { text: JSON.stringify(completion) ?? "", promptTokens: 0, replyTokens: 0 });
    }
    guard.hasAnswered = true;
    const { refusal } = choice.message;
    const { answer, thought } = readMessage(choice.message, dialect.schema ? request.schema : undefined);
    const { usage } = completion;
    const text = answer || thought || refusal || "";
    const reply = countedReply(request, text, usage?.prompt_tokens, usage?.completion_tokens);

    if (completion.system_fingerprint === "fp_ollama")
      window ??= await ollamaWindow(send, endpoint.url, name, request.signal);
    const wasCut = window
      ? reply.promptTokens + reply.replyTokens >= window || estimateMostTokens(request) > window
      : looksCut(request, usage?.prompt_tokens ?? 0);
    if (wasCut) throw new TooLongError("the server cut the prompt to fit its context window", reply);
    const ending = endingOf(choice.finish_reason);
    if (refusal || ending === "filtered") throw new ModelError("a content filter refused the reply", reply);
    if (ending === "broken") throw new EndpointError(`${where} broke off its reply`, reply);
    // Some servers say "stop" of a reply that ran into its limit.
    const limit = replyLimit(request, { thinks: hadRoomToThink });
    if (ending === "whole" && (usage?.completion_tokens !== limit || wholeJson(answer))) {
      if (thought && !answer) throw new UnusableReplyError(reply, "the model reasoned, but gave no answer");
      return reply;
    }
    const wasThinking = thought || usage?.completion_tokens_details?.reasoning_tokens || hasReasoning(text);
    if (hadRoomToThink || !wasThinking) throw new TooLongError("the reply was cut off", reply);
    dialect = { ...dialect, thinks: true };
    throw new EndpointError("the reply was cut off while the model was reasoning", reply);
  }

  return { name, complete };
}

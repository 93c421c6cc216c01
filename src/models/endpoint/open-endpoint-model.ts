import { OpenAIClient } from "@langchain/openai";
import { z } from "zod";
import { RefusedError } from "../../platform/errors.js";
import { wholeJson } from "../../platform/json.js";
import {
  type ChatModel,
  type ChatRequest,
  countedReply,
  EndpointError,
  estimateMostTokens,
  ModelError,
  TooLongError,
  UnusableReplyError,
} from "../chat-model.js";
import { guardForwarding } from "../network/guard-forwarding.js";
import { guardedFetch } from "../network/guarded-fetch.js";
import { hasReasoning } from "../reasoning.js";
import { classifyFailure, endingOf, looksCut, ollamaWindow } from "./classify-failure.js";
import type { Endpoint } from "./locate-endpoint.js";

/** What an endpoint accepts. A deployment's name says little, so most of this is learnt from its refusals. */
export interface Dialect {
  limitField: "max_tokens" | "max_completion_tokens";
  temperature: boolean;
  schema: boolean;
  systemRole: boolean;
  /** Spends reply tokens on reasoning. */
  thinks: boolean;
}

const THINKING_TOKENS = 4096;

const ADJUSTMENTS: [complaint: RegExp, change: Partial<Dialect>][] = [
  [/use .?max_completion_tokens|unsupported.{0,20}max_tokens/i, { limitField: "max_completion_tokens", thinks: true }],
  [/(unsupported|invalid).{0,30}temperature|temperature.{0,30}(not support|deprecated)/i, { temperature: false }],
  [/response_format|json_schema|structured output/i, { schema: false }],
  [/system role|not support .?system|roles must alternate/i, { systemRole: false }],
];

function guessDialect(model: string): Dialect {
  const thinks = /^(o\d|gpt-5(?!-chat))/.test(model);
  const limitField = thinks ? "max_completion_tokens" : "max_tokens";
  return { limitField, temperature: !thinks, schema: true, systemRole: true, thinks };
}

/** The change that an endpoint's complaint calls for, unless the request had already made it. */
function adjustmentFor(complaint: string, used: Dialect): Partial<Dialect> | undefined {
  const isNew = (change: Partial<Dialect>) => JSON.stringify({ ...used, ...change }) !== JSON.stringify(used);
  return ADJUSTMENTS.find(([pattern, change]) => pattern.test(complaint) && isNew(change))?.[1];
}

const replyLimit = ({ maxReplyTokens }: ChatRequest, { thinks }: Pick<Dialect, "thinks">): number =>
  maxReplyTokens + (thinks ? THINKING_TOKENS : 0);

function requestBody(model: string, request: ChatRequest, dialect: Dialect) {
  const { system, user, schema } = request;
  return {
    model,
    messages: dialect.systemRole
      ? [
          { role: "system" as const, content: system },
          { role: "user" as const, content: user },
        ]
      : [{ role: "user" as const, content: `${system}\n\n${user}` }],
    [dialect.limitField]: replyLimit(request, dialect),
    temperature: dialect.temperature ? 0 : undefined,
    response_format:
      schema && dialect.schema
        ? { type: "json_schema" as const, json_schema: { name: "reply", strict: true, schema } }
        : undefined,
  };
}

type Message = OpenAIClient.ChatCompletionMessage & { reasoning?: unknown; reasoning_content?: unknown };

const textOf = (field: unknown): string => (typeof field === "string" && field.trim() ? field : "");

/** A message's answer and its reasoning, either of which may be empty. `schema` is the one that the server was sent. */
function readMessage(message: Message, schema?: Record<string, unknown>): { answer: string; thought: string } {
  const content = textOf(message.content);
  const thought = textOf(message.reasoning_content) || textOf(message.reasoning);
  // Reasoning that never ended may come in both fields.
  if (content && content.trim() !== thought.trim()) return { answer: content, thought };
  // A model held to a schema cannot write "</think>", so LM Studio and vLLM may take its whole answer for reasoning.
  const json = wholeJson(thought);
  const isAnswer = json && schema && z.fromJSONSchema(schema).safeParse(json).success;
  return isAnswer ? { answer: thought, thought: "" } : { answer: "", thought };
}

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

/** LangChain's chat class would trace and print prompts when variables say so, and throw away a cut or fenced reply. */
function createClient({ url, apiKey, query }: Endpoint, send: typeof fetch): OpenAIClient {
  return new OpenAIClient({
    baseURL: url.href,
    apiKey,
    organization: process.env.OPENAI_ORGANIZATION,
    defaultQuery: query,
    fetch: send,
    // The wrappers time and retry each call.
    timeout: NEVER_MS,
    maxRetries: 0,
    // OPENAI_LOG would print prompts.
    logLevel: "off",
  });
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
      const adjustment = failure instanceof EndpointError && failure.reply && adjustmentFor(failure.reply.text, used);
      if (!adjustment) throw failure;
      dialect = { ...dialect, ...adjustment };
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
        throw new RefusedError(`${message}, but a web page. Check \`baseUrl\`.`);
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

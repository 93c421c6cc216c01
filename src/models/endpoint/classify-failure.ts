import { RefusedError, rootCause } from "../../platform/errors.js";
import { type ChatRequest, EndpointError, ModelError, TooLongError } from "../chat-model.js";
import { ollamaName } from "../network/guard-forwarding.js";

/** What the OpenAI client and most others put on an HTTP error. */
interface HttpFailure {
  status?: number;
  code?: unknown;
  type?: unknown;
  headers?: Partial<Pick<Headers, "get">>;
}

// As OpenAI, Azure, vLLM, llama.cpp, Ollama and Anthropic word it.
const OVERFLOW =
  /context_length_exceeded|exceed_context_size|ContextOverflow|maximum (context|model) length|context (window|size|length)|tokens exceed|(prompt|input) is too long|request too large|'max_(completion_)?tokens' is too large/i;
const FILTERED = /content_filter|content_policy|invalid_prompt|content management policy/i;
const UNREACHABLE =
  /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(HOST|NET)UNREACH|CONNECT_TIMEOUT|CERT|SSL|TLS|SIGNATURE|HPE_|bad port/;
const LONGEST_WAIT_MS = 15 * 60_000;

const ADVICE: Record<number, string> = {
  401: "Check the key in OPENAI_API_KEY, AZURE_OPENAI_API_KEY or AZURE_OPENAI_AD_TOKEN.",
  402: "The account has no credit.",
  403: "The key may not use this model, or not from this network.",
  404: "Check `model`, and the path in `baseUrl`.",
  405: "Check the path in `baseUrl`.",
};

function requestedWait(headers: HttpFailure["headers"]): number | undefined {
  const milliseconds = headers?.get?.("retry-after-ms");
  const after = headers?.get?.("retry-after");
  const wait = milliseconds ? Number(milliseconds) : after ? Number(after) * 1000 : Number.NaN;
  const untilDate = Date.parse(after ?? "") - Date.now();
  return [wait, untilDate].filter(Number.isFinite).map((time) => Math.max(time, 0))[0];
}

/**
 * Sorts a client's error into what stops the run, what may be retried, and what fails one question.
 * Servers may echo the prompt in their own message, so that goes in `reply` and never in ours.
 */
export function classifyFailure(
  error: unknown,
  { where, hasAnswered }: { where: string; hasAnswered: boolean },
): Error {
  const cause = rootCause(error);
  if (cause instanceof RefusedError) return cause;
  const { status, code, type, headers }: HttpFailure = error instanceof Object ? error : {};
  const reply = { text: cause.message, promptTokens: 0, replyTokens: 0 };
  const said = `${code} ${type} ${error}`;
  const label = [code, type, cause.code].find((name) => typeof name === "string" && /^[A-Za-z_]{1,40}$/.test(name));
  const what = `${where} ${status ? `answered HTTP ${status}` : "did not answer"}${label ? ` (${label})` : ""}`;

  if (status && ADVICE[status]) return new RefusedError(`${what}. ${ADVICE[status]}`);
  if (said.includes("insufficient_quota")) return new RefusedError(`${what}. ${ADVICE[402]}`);
  if (FILTERED.test(said)) return new ModelError("a content filter refused the prompt", reply);
  if (status === 413 || OVERFLOW.test(said)) return new TooLongError("the prompt is past the context window", reply);
  if (!status && !hasAnswered && UNREACHABLE.test(`${cause.code} ${cause.message}`)) {
    return new RefusedError(`${what}. Check \`baseUrl\`, and that the server is running.`);
  }
  if (status && status < 500 && ![408, 409, 429].includes(status)) return new EndpointError(what, reply, false);
  const afterMs = requestedWait(headers) ?? (status === 429 ? 0 : undefined);
  if (afterMs && afterMs > LONGEST_WAIT_MS) {
    return new RefusedError(`${what}, and asks for a wait of ${Math.ceil(afterMs / 60_000)} minutes. Run again then.`);
  }
  return new EndpointError(what, reply, { afterMs });
}

/** What a finish reason, as any server or LangChain class words it, says of a reply. */
export function endingOf(reason: unknown): "cut" | "filtered" | "broken" | "whole" {
  if (/length|max_(output_)?tokens|context_window/i.test(String(reason))) return "cut";
  if (/filter|refusal|safety|recitation|guardrail/i.test(String(reason))) return "filtered";
  return /abort|error|cancel|time_?out|insufficient|incomplete|repetition/i.test(String(reason)) ? "broken" : "whole";
}

/** The context window that Ollama has loaded a model with. Its OpenAI-compatible API neither tells nor sets it. */
export async function ollamaWindow(send: typeof fetch, url: URL, model: string, signal?: AbortSignal) {
  const listing = await send(new URL("api/ps", url), { signal })
    .then((response) => response.json() as Promise<{ models?: { name: string; context_length?: number }[] } | null>)
    .catch(() => null);
  return listing?.models?.find(({ name }) => ollamaName(name) === ollamaName(model))?.context_length;
}

/** Whether the tokens that a server says it read show a cut, where its window is not known. */
export function looksCut({ system, user }: ChatRequest, promptTokens: number): boolean {
  // A cut prompt fills the window exactly, and default windows are powers of two.
  if (promptTokens >= 2048 && Number.isInteger(Math.log2(promptTokens))) return true;
  // No tokenizer takes less than a token a word. Counts below any real window come from servers that do not count.
  return promptTokens >= 256 && promptTokens < (`${system} ${user}`.match(/\w+/g)?.length ?? 0);
}

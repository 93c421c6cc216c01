import { z } from "zod";
import { RefusedError } from "../../platform/errors.js";
import { wholeJson } from "../../platform/json.js";
import { EndpointError } from "../chat-model.js";
import { checkHost, guardedFetch, isAllowed } from "./guarded-fetch.js";

/** A model's name as Ollama lists it, which is the same for "Mine", "mine:latest" and "registry.ollama.ai/library/mine". */
export function ollamaName(name: string): string {
  const short = name
    .trim()
    .toLowerCase()
    .replace(/^(\w+:\/\/)?(registry\.ollama\.ai\/)?(library\/)?|@.*/g, "");
  return /:[^/]*$/.test(short) ? short : `${short}:latest`;
}

/** Asks for a path under the server's root. With no answer the status is 0. */
type Probe = (path: string, body?: object) => Promise<{ status: number; text: string; timedOut?: boolean }>;

interface OllamaFindings {
  /** Where the model's prompts are passed on to. Undefined if the server did not say. */
  remoteHosts?: string[];
  isOllama?: boolean;
  /** The server was down or busy, and may say more later. */
  mayChange?: boolean;
  timedOut?: boolean;
}

const text = z.string().optional().catch(undefined);
const MODEL = z.object({ name: text, model: text, remote_host: text, details: z.unknown().optional() });
const LIST = z.object({ models: z.array(MODEL.catch({})) });

/** A proxy may pass on only some of these paths. */
const SIGNS_OF_OLLAMA: [path: string, sign: RegExp][] = [
  ["", /^Ollama is running/],
  ["api/version", /^\{\s*"version":\s*"\d+\.\d+\.\d+[^"]*"\s*\}\s*$/],
  ["v1/models", /"owned_by":\s*"library"/],
];

const isTransient = (status: number): boolean => [0, 408, 429].includes(status) || (status >= 500 && status !== 501);

async function readList(probe: Probe, name: string) {
  const reply = await probe("api/tags");
  const models = reply.status === 200 ? LIST.safeParse(wholeJson(reply.text)).data?.models : undefined;
  const named = models?.filter((each) =>
    [each.name, each.model].some((it) => it && ollamaName(it) === ollamaName(name)),
  );
  return { ...reply, models, remoteHosts: named?.length ? named.flatMap((each) => each.remote_host || []) : undefined };
}

/** What a server tells of where a model runs. Only the model's name is sent. */
async function askOllama(probe: Probe, name: string): Promise<OllamaFindings> {
  let list = await readList(probe, name);
  if (list.remoteHosts) return { remoteHosts: list.remoteHosts };

  const signs = await Promise.all(SIGNS_OF_OLLAMA.map(([path]) => probe(path)));
  const isOllama = signs.some(({ text }, at) => SIGNS_OF_OLLAMA[at][1].test(text));
  const replies = [list, ...signs];
  if (isOllama || isTransient(list.status) || list.models?.some((each) => each.remote_host)) {
    // This finds a model by any name that a prompt could reach it by.
    const reply = await probe("api/show", { model: name });
    const { remote_host: host, details } = MODEL.safeParse(wholeJson(reply.text)).data ?? {};
    if (host || (reply.status === 200 && details)) return { remoteHosts: host ? [host] : [] };
    replies.push(reply);
  }
  if (isTransient(list.status) && !list.timedOut) list = await readList(probe, name);
  return {
    // A model that is not listed is not there, which the call itself will report.
    remoteHosts: list.remoteHosts ?? (list.models && []),
    isOllama,
    mayChange: isTransient(list.status),
    timedOut: replies.every(({ timedOut }) => timedOut),
  };
}

/** Where a model is asked, and with what credentials. */
interface Server {
  url: URL;
  apiKey?: string | (() => Promise<string>);
  headers?: Record<string, string | null>;
  query?: Record<string, string>;
  /** Known without asking. */
  isOllama?: boolean;
}

export interface ForwardingGuard {
  /** To be awaited before each call that holds text. */
  (signal?: AbortSignal): Promise<void>;
  /** The caller sets this once such a call has succeeded. */
  hasAnswered: boolean;
}

const noForwarding = (): ForwardingGuard => Object.assign(async () => {}, { hasAnswered: false });

const OLLAMA_CLOUD = new URL("https://ollama.com");
const NEVER_OLLAMA = /^api\.(openai|anthropic)\.com$|\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/;
const PROBE_MS = 10_000;

function createProbe({ url, apiKey, headers, query }: Server, send: typeof fetch, signal?: AbortSignal): Probe {
  const root = url.origin + url.pathname.replace(/(\/v1)?\/*$/, "/");
  return async (path, body) => {
    const key = typeof apiKey === "function" ? await apiKey() : apiKey;
    const sent = new Headers({ "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) });
    for (const [name, value] of Object.entries(headers ?? {})) value ? sent.set(name, value) : sent.delete(name);
    const address = new URL(path, root);
    address.search = new URLSearchParams(query).toString();
    const limit = AbortSignal.timeout(PROBE_MS);
    try {
      const response = await send(address, {
        method: body ? "POST" : "GET",
        headers: sent,
        body: body && JSON.stringify(body),
        signal: signal ? AbortSignal.any([signal, limit]) : limit,
      });
      return { status: response.status, text: await response.text() };
    } catch {
      signal?.throwIfAborted();
      return { status: 0, text: "", timedOut: limit.aborted };
    }
  };
}

/** Ollama passes a cloud model's prompts on, and those of any model made from one. That host must be allowed too. */
export function guardForwarding(name: string, server: Server, allowHosts: readonly string[] = []): ForwardingGuard {
  // Ollama serves a cloud model by name even when it is not listed.
  if (/:(.*-)?\s*cloud\s*$/i.test(name)) checkHost(OLLAMA_CLOUD, allowHosts);
  if (NEVER_OLLAMA.test(server.url.hostname)) return noForwarding();
  const send = guardedFetch(server.url, allowHosts);
  const where = server.url.origin;

  async function check(signal?: AbortSignal): Promise<{ isSettled: boolean }> {
    const { remoteHosts, isOllama, mayChange, timedOut } = await askOllama(createProbe(server, send, signal), name);
    for (const host of remoteHosts ?? []) {
      const address = host.includes("://") ? host : `https://${host}`;
      checkHost(URL.canParse(address) ? new URL(address) : OLLAMA_CLOUD, allowHosts);
    }
    if (remoteHosts) return { isSettled: true };
    // A stalled Ollama would pass on a waiting prompt once it woke.
    if (timedOut) throw new EndpointError(`${where} did not answer`);
    if ((isOllama || server.isOllama) && !isAllowed(OLLAMA_CLOUD, allowHosts)) {
      throw new RefusedError(
        `Ollama at ${where} gave no list of models, so ${name} may be one that sends text off this machine. ` +
          "Check that /api/tags can be reached or, if that host may receive it, add `allowHosts` ollama.com",
      );
    }
    return { isSettled: !mayChange };
  }

  let checked: Promise<void> | undefined;
  function guard(signal?: AbortSignal): Promise<void> {
    const { hasAnswered } = guard;
    checked ??= check(signal).then(
      ({ isSettled }) => {
        // A server that is still starting may turn out to be Ollama.
        if (!isSettled && !hasAnswered) checked = undefined;
      },
      (error) => {
        if (!(error instanceof RefusedError)) checked = undefined;
        throw error;
      },
    );
    return checked;
  }
  guard.hasAnswered = false;
  return guard;
}

/** Where the common integrations keep their address and credentials. */
interface Addressed {
  azureOpenAIEndpoint?: string;
  azureOpenAIBasePath?: string;
  azureOpenAIApiInstanceName?: string;
  clientConfig?: { baseURL?: string; apiKey?: Server["apiKey"]; defaultHeaders?: object };
  client?: { config?: { headers?: object } };
  model?: unknown;
  baseUrl?: string;
  apiUrl?: string;
}

function addressOf(client: Addressed): string | undefined {
  const instance = client.azureOpenAIApiInstanceName && `https://${client.azureOpenAIApiInstanceName}.openai.azure.com`;
  const openAi =
    client.clientConfig && (client.clientConfig.baseURL || process.env.OPENAI_BASE_URL || "https://api.openai.com");
  return (
    client.azureOpenAIBasePath || client.azureOpenAIEndpoint || instance || openAi || client.baseUrl || client.apiUrl
  );
}

function serverOf(client: Addressed, url: URL): Server {
  const given = client.clientConfig?.defaultHeaders ?? client.client?.config?.headers ?? {};
  const headers = given instanceof Headers ? [...given] : Object.entries(given);
  const isOllama = /ollama/i.test(client.constructor?.name);
  return { url, apiKey: client.clientConfig?.apiKey, headers: Object.fromEntries(headers), isOllama };
}

/**
 * A LangChain object makes its own connections, so what can be seen of them is checked before it is given text.
 * The guard that this returns asks its server the rest.
 */
export function checkLangChainClient(client: object, allowHosts: readonly string[] = []): ForwardingGuard {
  const address = addressOf(client);
  if (address) checkHost(new URL(address), allowHosts);
  if ("clientConfig" in client && process.env.OPENAI_LOG === "debug") {
    throw new RefusedError("Unset OPENAI_LOG=debug, with which this model's client prints every prompt.");
  }
  const { model }: Addressed = client;
  if (!address || typeof model !== "string") return noForwarding();
  return guardForwarding(model, serverOf(client, new URL(address)), allowHosts);
}

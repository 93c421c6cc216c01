import { z } from "zod";
import { wholeJson } from "../whole-json.js";
import { ollamaName } from "./ollama-name.js";

/** Asks for a path under the server's root. With no answer the status is 0. */
export type Probe = (path: string, body?: object) => Promise<{ status: number; text: string; timedOut?: boolean }>;

export interface OllamaFindings {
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

const isPassing = (status: number): boolean => [0, 408, 429].includes(status) || (status >= 500 && status !== 501);

async function readList(probe: Probe, name: string) {
  const reply = await probe("api/tags");
  const models = reply.status === 200 ? LIST.safeParse(wholeJson(reply.text)).data?.models : undefined;
  const named = models?.filter((each) =>
    [each.name, each.model].some((it) => it && ollamaName(it) === ollamaName(name)),
  );
  return { ...reply, models, remoteHosts: named?.length ? named.flatMap((each) => each.remote_host || []) : undefined };
}

/** What a server tells of where a model runs. Only the model's name is sent. */
export async function askOllama(probe: Probe, name: string): Promise<OllamaFindings> {
  let list = await readList(probe, name);
  if (list.remoteHosts) return { remoteHosts: list.remoteHosts };

  const signs = await Promise.all(SIGNS_OF_OLLAMA.map(([path]) => probe(path)));
  const isOllama = signs.some(({ text }, at) => SIGNS_OF_OLLAMA[at][1].test(text));
  const replies = [list, ...signs];
  if (isOllama || isPassing(list.status) || list.models?.some((each) => each.remote_host)) {
    // This finds a model by any name that a prompt could reach it by.
    const reply = await probe("api/show", { model: name });
    const { remote_host: host, details } = MODEL.safeParse(wholeJson(reply.text)).data ?? {};
    if (host || (reply.status === 200 && details)) return { remoteHosts: host ? [host] : [] };
    replies.push(reply);
  }
  if (isPassing(list.status) && !list.timedOut) list = await readList(probe, name);
  return {
    // A model that is not listed is not there, which the call itself will report.
    remoteHosts: list.remoteHosts ?? (list.models && []),
    isOllama,
    mayChange: isPassing(list.status),
    timedOut: replies.every(({ timedOut }) => timedOut),
  };
}

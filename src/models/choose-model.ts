import { basename } from "node:path";
import type { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { sha256 } from "../platform/sha256.js";
import type { ChatModel } from "./chat-model.js";
import { locateEndpoint } from "./endpoint/locate-endpoint.js";
import { fingerprintGguf, importLlamaRuntime, openGgufModel } from "./local/open-gguf-model.js";
import type { ModelOptions } from "./model-options.js";
import { fetchHubFile } from "./network/download-file.js";

/** What `local` names: Qwen3 4B, Apache-2.0, as its makers publish it in four bits. */
const LOCAL = { repository: "Qwen/Qwen3-4B-GGUF", file: "Qwen3-4B-Q4_K_M.gguf" };

/** A model that has been named but not yet opened, since offline and dry runs never open it. */
export interface ChosenModel {
  name: string;
  /** Tells it from others of that name: an address, or a hash of its file or settings. */
  source: string;
  inProcess: boolean;
  open(): Promise<ChatModel & { close?(): Promise<void> }>;
}

function inProcess(name: string, source: string, locate: () => Promise<string>, options: ModelOptions): ChosenModel {
  // The runtime comes first, so that nobody downloads gigabytes only to be told that it is missing.
  const open = async () => openGgufModel(await importLlamaRuntime(), await locate(), options.contextWindow);
  return { name, source, inProcess: true, open };
}

function fromLibrary(model: BaseChatModel, { allowHosts }: ModelOptions): ChosenModel {
  const name = "model" in model && typeof model.model === "string" ? model.model : model._llmType();
  // A key may be changed without changing the model.
  const settings = JSON.stringify(
    [model._llmType(), model._identifyingParams(), model.invocationParams()],
    (key, value) => (/key|secret|headers/i.test(key) ? undefined : value),
  );
  const source = `LangChain ${sha256(settings).slice(0, 16)}`;
  const open = async () => (await import("./from-langchain.js")).fromLangChain(model, name, allowHosts);
  return { name, source, inProcess: false, open };
}

export function chooseModel(model: NonNullable<ModelOptions["model"]>, options: ModelOptions): ChosenModel {
  if (typeof model !== "string") {
    if (!("complete" in model)) return fromLibrary(model, options);
    const open = async (): Promise<ChatModel> => ({ name: model.name, complete: (request) => model.complete(request) });
    return { name: model.name, source: "library", inProcess: false, open };
  }
  // With an address these are only names: llama-server calls its model by the file's.
  if (options.baseUrl === undefined && model === "local") {
    const locate = () =>
      fetchHubFile(LOCAL.repository, LOCAL.file, { onProgress: options.onDownload, signal: options.signal });
    return inProcess(LOCAL.file, LOCAL.repository, locate, options);
  }
  if (options.baseUrl === undefined && /\.gguf$/i.test(model)) {
    return inProcess(basename(model), `file ${fingerprintGguf(model)}`, async () => model, options);
  }
  const endpoint = locateEndpoint(model, options);
  const open = async () =>
    (await import("./endpoint/open-endpoint-model.js")).openEndpointModel(model, endpoint, options.allowHosts);
  return { name: model, source: endpoint.url.href, inProcess: false, open };
}

import { RefusedError } from "../../platform/errors.js";
import { type ForwardingGuard, guardForwarding, noForwarding, type Server } from "./guard-forwarding.js";
import { checkHost } from "./guarded-fetch.js";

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

import { RefusedError } from "../../platform/errors.js";
import type { ModelOptions } from "../model-options.js";

export interface Endpoint {
  /** What `/chat/completions` is added to. */
  url: URL;
  apiKey: string | (() => Promise<string>);
  /** Azure takes a key here, and a token as a bearer. */
  headers: Record<string, string | null>;
  query: Record<string, string>;
}

const AZURE_HOST = /\.azure\.(com|us|cn)$/;

function parseAddress(address: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url?.protocol.startsWith("http")) {
    throw new RefusedError("The model's address must be a URL such as http://localhost:11434/v1. Check `baseUrl`.");
  }
  if (url.username || url.password) {
    throw new RefusedError(
      "The model's address holds a password, which would be recorded. Set OPENAI_API_KEY instead.",
    );
  }
  return url;
}

/** The address and credentials for a model's name, from the options or else the usual variables. */
export function locateEndpoint(model: string, options: ModelOptions, env = process.env): Endpoint {
  const azureAddress = env.AZURE_OPENAI_ENDPOINT || undefined;
  const address = options.baseUrl ?? (env.OPENAI_BASE_URL || env.OPENAI_API_BASE || azureAddress);
  const given = parseAddress(address ?? "https://api.openai.com/v1");
  const query = Object.fromEntries(given.searchParams);
  const path = given.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  const at = (pathname: string): URL => new URL(`${given.origin}${pathname}`);

  const isAzure =
    AZURE_HOST.test(given.hostname) ||
    options.apiVersion ||
    query["api-version"] ||
    `${azureAddress}/`.startsWith(`${given.origin}/`);
  // The client insists on a key, and local servers ignore it.
  if (!isAzure)
    return { url: at(path || "/v1"), apiKey: options.apiKey ?? (env.OPENAI_API_KEY || "none"), headers: {}, query };

  const version =
    options.apiVersion ?? query["api-version"] ?? (env.AZURE_OPENAI_API_VERSION || env.OPENAI_API_VERSION);
  const root = path.replace(/\/openai$/, "");
  const route = version ? `deployments/${encodeURIComponent(model)}` : "v1";
  const key = options.apiKey ? undefined : env.AZURE_OPENAI_API_KEY;
  const apiKey = options.apiKey ?? (key || env.AZURE_OPENAI_AD_TOKEN || env.OPENAI_API_KEY || "none");
  const isToken = typeof apiKey !== "string" || apiKey === env.AZURE_OPENAI_AD_TOKEN || apiKey.startsWith("eyJ");
  return {
    url: at(root.includes("/openai/") ? root : `${root}/openai/${route}`),
    apiKey,
    headers: isToken ? {} : { "api-key": apiKey, authorization: null },
    query: version && !root.endsWith("/v1") ? { ...query, "api-version": version } : query,
  };
}

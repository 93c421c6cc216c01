import { OpenAIClient } from "@langchain/openai";
import { RefusedError } from "../../platform/errors.js";
import { classifyFailure } from "../endpoint/classify-failure.js";
import { locateEndpoint } from "../endpoint/locate-endpoint.js";
import { guardForwarding } from "../network/guard-forwarding.js";
import { guardedFetch } from "../network/guarded-fetch.js";
import type { EmbeddingModel } from "./embedding-model.js";

// Text Embeddings Inference takes no more by default.
const TEXTS_PER_CALL = 32;

/** A model at an OpenAI-compatible endpoint. A failure that outlasts the client's retries stops the job. */
export function openEmbeddingEndpoint(name: string, address: string, allowHosts?: readonly string[]): EmbeddingModel {
  const baseUrl = address.replace(/\/embeddings\/?(?=\?|$)/, "");
  const endpoint = locateEndpoint(name, { baseUrl, apiKey: process.env.EMBEDDING_API_KEY });
  const { url, apiKey, headers, query } = endpoint;
  const send = guardedFetch(url, allowHosts);
  const guard = guardForwarding(name, endpoint, allowHosts);
  const client = new OpenAIClient({
    baseURL: url.href,
    apiKey,
    // The client retries by itself, and may then reach a server that was down when it was first checked.
    fetch: (input, init) => guard(init?.signal ?? undefined).then(() => send(input, init)),
    defaultHeaders: headers,
    defaultQuery: query,
    maxRetries: 3,
    timeout: 120_000,
    logLevel: "off",
  });

  async function post(input: string[], signal?: AbortSignal): Promise<number[][]> {
    const reply = await client.embeddings
      .create({ model: name, input, encoding_format: "float" }, { signal })
      .catch((error) => {
        signal?.throwIfAborted();
        const { message } = classifyFailure(error, { where: url.origin, hasAnswered: false });
        const advice = message.replace("`baseUrl`", "`embeddingUrl`").replace("`model`", "`embeddingModel`");
        throw new RefusedError(`Embedding failed: ${advice}`);
      });
    if (!Array.isArray(reply?.data))
      throw new RefusedError(`${url.origin} sent no embeddings. Check \`embeddingUrl\`.`);
    guard.hasAnswered = true;
    return reply.data.toSorted((a, b) => a.index - b.index).map(({ embedding }) => embedding);
  }

  return {
    name,
    async embed(texts, _, signal) {
      const vectors: number[][] = [];
      for (let first = 0; first < texts.length; first += TEXTS_PER_CALL) {
        vectors.push(...(await post(texts.slice(first, first + TEXTS_PER_CALL), signal)));
      }
      return vectors;
    },
  };
}

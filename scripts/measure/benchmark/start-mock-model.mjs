import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "../../../dist/evaluation/compare/seeded-random.js";
import { completion, startMockEndpoint } from "../../../tests/models/mock-endpoint.mjs";

const DIMENSIONS = 384;

function embeddings(texts) {
  const data = texts.map((text, index) => {
    const random = seededRandom(text);
    return { index, embedding: Array.from({ length: DIMENSIONS }, () => Math.round(random() * 200 - 100) / 100) };
  });
  return { body: { data } };
}

/** An endpoint that always gives the same reply, and meaningless vectors, so that only the client is timed. */
export async function startMockModel({ reply, latency }) {
  const { url, requests, close } = await startMockEndpoint(async ({ body }) => {
    if (latency) await sleep(latency);
    return body.input ? embeddings(body.input) : completion(typeof reply === "string" ? reply : JSON.stringify(reply));
  });
  return {
    url,
    close,
    describe(seconds, { concurrency }) {
      const share = (requests.length * latency) / concurrency / (seconds * 1000);
      return `${requests.length} calls${latency ? `, ${Math.round(share * 100)}% of the ideal rate` : ""}`;
    },
  };
}

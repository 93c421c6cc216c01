import { onTestFinished } from "vitest";
import { startMockEndpoint } from "./mock-endpoint.mjs";

export { completion, failure, markedAnswer } from "./mock-endpoint.mjs";

/** A mock endpoint that lasts as long as the test. */
export async function serve(respond?, respondToProbe?) {
  const endpoint = await startMockEndpoint(respond, respondToProbe);
  onTestFinished(endpoint.close);
  return endpoint;
}

export const REQUEST = { system: "Answer.", user: "SECRET note text", maxReplyTokens: 50 };

// A stand-in for an OpenAI-compatible server, for testing the wire and timing the client. It knows no medicine.
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const PROBE = /\/(api\/(tags|show|version)|v1\/models)?(\?|$)/;

export function completion(content, { finish = "stop", message, usage, ...rest } = {}) {
  const choice = { index: 0, finish_reason: finish, message: { role: "assistant", content, ...message } };
  return { body: { choices: [choice], usage: { prompt_tokens: 100, completion_tokens: 10, ...usage }, ...rest } };
}

export const failure = (status, error = {}, headers = {}) => ({ status, headers, body: { error } });

/** Answers a screening prompt by citing the sentences that say AGREES or DISAGREES. */
export function markedAnswer(prompt) {
  const marked = [...prompt.matchAll(/^\[(\d+)\].*\b(DIS)?AGREES\b/gm)];
  const answer = marked.length === 0 ? "not stated" : marked.at(-1)[2] ? "no" : "yes";
  return JSON.stringify({ sentences: marked.map(([, number]) => Number(number)), answer });
}

/**
 * Listens on this machine. `respond` gets `{ url, headers, body, prompt }` and gives `{ status, headers, body }`,
 * or "hang" for no response, or "drop" for a broken connection. What is asked to learn whether this is Ollama goes to
 * `respondToProbe` instead, and is kept in `probes`, not `requests`.
 */
export async function startMockEndpoint(
  respond = ({ prompt }) => completion(markedAnswer(prompt)),
  respondToProbe = () => failure(404),
) {
  const [requests, probes] = [[], []];
  const server = createServer(async (incoming, outgoing) => {
    const raw = await text(incoming).catch(() => undefined);
    if (raw === undefined) return;
    const body = raw.startsWith("{") ? JSON.parse(raw) : undefined;
    const request = { url: incoming.url, headers: incoming.headers, body, prompt: body?.messages?.at(-1).content };
    const response = PROBE.test(request.url)
      ? await respondToProbe(request, probes.push(request))
      : await respond(request, requests.push(request));
    if (response === "drop") outgoing.destroy();
    if (typeof response === "string") return;
    const isJson = typeof response.body === "object" && !Buffer.isBuffer(response.body);
    outgoing.writeHead(response.status ?? 200, {
      "content-type": isJson ? "application/json" : "text/html",
      ...response.headers,
    });
    outgoing.end(isJson ? JSON.stringify(response.body) : response.body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const close = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { origin, url: `${origin}/v1`, requests, probes, close };
}

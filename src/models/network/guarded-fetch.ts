import { Agent, type Dispatcher, ProxyAgent, request } from "undici";
import { RefusedError } from "../../platform/errors.js";
import { checkHost, isAllowed, THIS_MACHINE } from "./check-host.js";

const MAX_REDIRECTS = 3;

// A slow model may be silent for longer than the client's own limits, so callers time their calls.
const LIMITS = { connectTimeout: 5000, headersTimeout: 0, bodyTimeout: 0 };

/** Our own connections, since the process-wide ones may have been pointed at a proxy. */
function dispatcherFor(endpoint: URL, allowHosts: readonly string[]): Dispatcher {
  const proxy = process.env.https_proxy ?? process.env.HTTPS_PROXY ?? "";
  const mayTunnel = endpoint.protocol === "https:" && !THIS_MACHINE.test(endpoint.hostname);
  const tunnels = mayTunnel && URL.canParse(proxy) && isAllowed(new URL(proxy), allowHosts);
  return tunnels ? new ProxyAgent({ uri: proxy, ...LIMITS }) : new Agent(LIMITS);
}

/**
 * The only way for note text to leave the process: a `fetch`, for text bodies, that reaches `endpoint`'s origin and no other.
 * Refuses at once a host outside this machine that is not allowed. HTTPS_PROXY counts only if its host is allowed too.
 */
export function guardedFetch(endpoint: URL, allowHosts: readonly string[] = []): typeof fetch {
  checkHost(endpoint, allowHosts);
  const dispatcher = dispatcherFor(endpoint, allowHosts);
  return async (input, { method = "GET", headers, body, signal } = {}) => {
    const options = {
      method: method as Dispatcher.HttpMethod,
      headers: new Headers(headers),
      body: body as string,
      signal,
      dispatcher,
    };
    let url = new URL(String(input));
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      if (url.origin !== endpoint.origin) {
        throw new RefusedError(
          `${endpoint.origin} leads to ${url.origin}, which you did not name. Nothing was sent there.`,
        );
      }
      // `request` never follows a redirect, and takes a fraction of the time that `fetch` does.
      const { statusCode: status, headers: received, body: stream } = await request(url, options);
      const text = await stream.text();
      if (status < 300 || status >= 400 || !received.location) {
        return new Response(text || null, { status, headers: received as Record<string, string> });
      }
      url = new URL(String(received.location), url);
    }
    throw new RefusedError(`${endpoint.origin} redirects in a circle. Check --base-url.`);
  };
}

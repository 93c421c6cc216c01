import { Agent, type Dispatcher, ProxyAgent, request } from "undici";
import { RefusedError } from "../../platform/errors.js";

// The URL parser has already rewritten every other spelling of these addresses.
const THIS_MACHINE = /^(localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1\])$/;

/** An entry is a host name, `host:port` or a URL. There are no wildcards. */
export function isAllowed(url: URL, allowHosts: readonly string[]): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return allowHosts.some((entry) => {
    const host = entry.toLowerCase().replace(/^https?:\/\/|\/.*$/g, "");
    return host === url.hostname || host === `${url.hostname}:${port}`;
  });
}

/** Refuses an address outside this machine, unless the user has allowed its host. */
export function checkHost(url: URL, allowHosts: readonly string[]): void {
  if (THIS_MACHINE.test(url.hostname) || isAllowed(url, allowHosts)) return;
  throw new RefusedError(
    `Text would leave this machine for ${url.hostname}. If that host may receive it, add \`allowHosts\` ${url.hostname}`,
  );
}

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
    throw new RefusedError(`${endpoint.origin} redirects in a circle. Check \`baseUrl\`.`);
  };
}

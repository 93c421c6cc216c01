import { RefusedError } from "../../platform/errors.js";

// The URL parser has already rewritten every other spelling of these addresses.
export const THIS_MACHINE = /^(localhost|127\.\d+\.\d+\.\d+|0\.0\.0\.0|\[::1\])$/;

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
    `Text would leave this machine for ${url.hostname}. If that host may receive it, add --allow-host ${url.hostname}`,
  );
}

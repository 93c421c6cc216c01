import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { RefusedError } from "../../../platform/errors.js";
import { parseObject } from "../../../platform/json.js";

export interface Routes {
  /** Answers to GET. */
  pages: Record<string, () => { type: string; body: string }>;
  /** JSON answers to JSON that is posted. */
  calls: Record<string, (question: unknown) => object>;
}

interface Reply {
  status?: number;
  type?: string;
  body: string;
  headers?: OutgoingHttpHeaders;
}

const LARGEST_BODY = 64 * 1024;

const HEADERS = {
  "cache-control": "no-store",
  "content-security-policy": "frame-ancestors 'none'",
  "cross-origin-resource-policy": "same-origin",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

const secret = () => randomBytes(24).toString("base64url");

function isSecret(given: string | null | undefined, kept: string | undefined): boolean {
  const [a, b] = [Buffer.from(given ?? ""), Buffer.from(kept ?? "")];
  return b.length > 0 && a.length === b.length && timingSafeEqual(a, b);
}

/** Serves `routes` on loopback to the one browser that first opens `url`. */
export async function servePrivately({ pages, calls }: Routes, port: number) {
  let token: string | undefined = secret();
  // Browsers send a cookie to every port of a host, so it is tied to a path that other local servers cannot know.
  const [session, home] = [secret(), `/${secret()}/`];

  async function answer(request: IncomingMessage): Promise<Reply> {
    const { host = "", origin, cookie, "content-length": length } = request.headers;
    // Any port, for a tunnel's sake. A page that has pointed its own name at this machine fails here.
    if (!/^(?:127\.0\.0\.1|localhost)(?::\d+)?$/i.test(host)) return { status: 403, body: "Unknown host." };
    const { pathname, searchParams } = new URL(request.url ?? "", `http://${host}`);
    if (request.method === "GET" && pathname === "/" && isSecret(searchParams.get("token"), token)) {
      token = undefined;
      const headers = { location: home, "set-cookie": `chartsift=${session}; Path=${home}; HttpOnly; SameSite=Lax` };
      return { status: 303, body: "", headers };
    }
    if (!pathname.startsWith(home) || !isSecret(/(?:^|; )chartsift=([^;]*)/.exec(cookie ?? "")?.[1], session))
      return {
        status: 403,
        body: 'The link opens once, in one browser. Start "chartsift review" again for a new one.',
      };
    const name = pathname.slice(home.length);
    if (request.method === "GET" && Object.hasOwn(pages, name)) return pages[name]();
    if (request.method !== "POST" || !Object.hasOwn(calls, name)) return { status: 404, body: "Not found." };
    if (origin !== `http://${host}`) return { status: 403, body: "Only the review page may ask this." };
    if (!(Number(length) <= LARGEST_BODY)) return { status: 413, body: "The request is too large." };
    return { type: "application/json", body: JSON.stringify(calls[name](parseObject(await text(request)))) };
  }

  const server = createServer(async (request, response) => {
    const reply = await answer(request).catch(
      (error: Error): Reply => ({ status: error instanceof RefusedError ? 400 : 500, body: error.message }),
    );
    const { status = 200, type = "text/plain", body, headers } = reply;
    response.writeHead(status, { ...HEADERS, "content-type": `${type}; charset=utf-8`, ...headers }).end(body);
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`,
    close(): void {
      server.close();
      server.closeAllConnections();
    },
  };
}

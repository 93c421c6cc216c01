import { createHash } from "node:crypto";
import { createWriteStream } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { EnvHttpProxyAgent, fetch } from "undici";
import { RefusedError } from "../../platform/errors.js";
import { rootCause } from "./root-cause.js";

export interface DownloadOptions {
  /** `total` is absent where the server does not say. */
  onProgress?: (received: number, total: number | undefined) => void;
  sha256?: string;
  signal?: AbortSignal;
}

/** Fetches a public file, which appears at `path` whole or not at all. It sends no text, so redirects and proxies apply. */
export async function downloadFile(url: string, path: string, options: DownloadOptions = {}): Promise<void> {
  const { onProgress, sha256, signal } = options;
  const partial = `${path}.${process.pid}.partial`;
  const hasProxy = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  await mkdir(dirname(path), { recursive: true });
  try {
    const response = await fetch(url, {
      signal,
      headers: { "accept-encoding": "identity" },
      dispatcher: hasProxy ? new EnvHttpProxyAgent() : undefined,
    });
    if (!response.ok || !response.body) {
      await response.body?.cancel();
      throw new Error(`HTTP ${response.status}`);
    }
    const total = Number(response.headers.get("content-length")) || undefined;
    const hash = createHash("sha256");
    let received = 0;
    await pipeline(
      response.body,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          if (sha256) hash.update(chunk);
          received += chunk.length;
          onProgress?.(received, total);
          yield chunk;
        }
      },
      createWriteStream(partial),
    );
    if (sha256 && hash.digest("hex") !== sha256) throw new Error("its SHA-256 is not the published one");
    await rename(partial, path);
  } catch (cause) {
    await rm(partial, { force: true });
    signal?.throwIfAborted();
    throw new RefusedError(`Could not download ${url}: ${rootCause(cause).message}`, { cause });
  }
}

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { RefusedError, rootCause } from "../../platform/errors.js";
import { openPartialFile } from "../../platform/files/replace-file.js";
import { userCachePath } from "../../platform/paths.js";

export interface DownloadOptions {
  /** `total` is absent where the server does not say. */
  onProgress?: (received: number, total: number | undefined) => void;
  sha256?: string;
  signal?: AbortSignal;
}

/** Fetches a public file, which appears at `path` whole or not at all. It sends no text, so redirects and proxies apply. */
export async function downloadFile(url: string, path: string, options: DownloadOptions = {}): Promise<void> {
  const { onProgress, sha256, signal } = options;
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const hasProxy = Object.keys(process.env).some((name) => /^https?_proxy$/i.test(name));
  mkdirSync(dirname(path), { recursive: true });
  const file = openPartialFile(path);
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
    for await (const chunk of response.body) {
      writeFileSync(file.descriptor, chunk);
      if (sha256) hash.update(chunk);
      received += chunk.length;
      onProgress?.(received, total);
    }
    if (sha256 && hash.digest("hex") !== sha256) throw new Error("its SHA-256 is not the published one");
    file.commit();
  } catch (cause) {
    signal?.throwIfAborted();
    throw new RefusedError(`Could not download ${url}: ${rootCause(cause).message}`, { cause });
  } finally {
    file.discard();
  }
}

/** The path of a file of a Hugging Face repository, downloaded on first use. HF_ENDPOINT names a mirror. */
export async function fetchHubFile(repository: string, file: string, options: DownloadOptions): Promise<string> {
  const path = userCachePath("models", repository, file);
  if (existsSync(path)) return path;
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  await downloadFile(`${hub}/${repository}/resolve/main/${file}`, path, options);
  return path;
}

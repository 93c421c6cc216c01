import { existsSync } from "node:fs";
import { userCachePath } from "../../platform/files/user-cache-path.js";
import type { DownloadOptions } from "./download-file.js";

/** The path of a file of a Hugging Face repository, downloaded on first use. HF_ENDPOINT names a mirror. */
export async function fetchHubFile(repository: string, file: string, options: DownloadOptions): Promise<string> {
  const path = userCachePath("models", repository, file);
  if (existsSync(path)) return path;
  const { downloadFile } = await import("./download-file.js");
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  await downloadFile(`${hub}/${repository}/resolve/main/${file}`, path, options);
  return path;
}

import { join } from "node:path";
import { type DownloadOptions, downloadFile } from "../../models/network/download-file.js";
import { PUBLISHED, type PublishedName } from "../../ontology/published.js";
import { RefusedError } from "../../platform/errors.js";
import { userCachePath } from "../../platform/paths.js";

export interface DownloadOntologyOptions extends Pick<DownloadOptions, "signal"> {
  /** Where the files go. By default, the user's cache. */
  out?: string;
  /** An address that serves the same file names, in place of the publisher's. */
  mirror?: string;
  onDownload?: DownloadOptions["onProgress"];
}

/** Fetches the current release of a terminology that needs no licence, and gives the paths for `loadOntology`. */
export async function downloadOntology(name: PublishedName, options: DownloadOntologyOptions = {}): Promise<string[]> {
  if (!Object.hasOwn(PUBLISHED, name)) {
    throw new RefusedError(`There is no download "${name}". Choose from: ${Object.keys(PUBLISHED).join(", ")}.`);
  }
  const { address, files } = PUBLISHED[name];
  const { out = userCachePath("downloads"), mirror = address, onDownload: onProgress, signal } = options;

  async function fetchRelease(year: number): Promise<string[]> {
    const names = files.map((file) => file.replace("YEAR", String(year)));
    for (const file of names) {
      await downloadFile(`${mirror.replace(/\/+$/, "")}/${file}`, join(out, file), { onProgress, signal });
    }
    return names.map((file) => join(out, file));
  }

  const year = new Date().getFullYear();
  return fetchRelease(year).catch((error) => {
    // A year's release may not be out yet.
    if (files[0].includes("YEAR") && String(error).endsWith("HTTP 404")) return fetchRelease(year - 1);
    throw error;
  });
}

import type { WriteFiles } from "../platform/files/private-file.js";
import { jsonFile } from "../platform/json.js";
import type { ResultFolder } from "./folder/result-folder.js";

/** The files of a run, while it writes them. */
export interface OpenFiles {
  /** The folder's. */
  path: string;
  open: Parameters<WriteFiles<unknown>>[0];
  /** For a file that is all one patient's. */
  writeWhole: Parameters<WriteFiles<unknown>>[1];
}

/** What a task says once its files are written. Neither part of the manifest may hold note text. */
export interface Written<Summary> {
  summary: Summary;
  /** For the manifest: what the run was told to do. */
  settings?: object;
  /** For the manifest: what it read and found. */
  outcome: object;
}

const FORMAT_VERSION = 1;

/** Writes a task's files, then the manifest. An earlier run's are replaced only once all are whole. */
export function writeResults<Summary>(
  folder: ResultFolder,
  write: (files: OpenFiles) => Promise<Written<Summary>>,
  describe?: (settings?: object) => object,
): Promise<Summary> {
  return folder.write(async (open, writeWhole) => {
    const { summary, settings, outcome } = await write({ path: folder.path, open, writeWhole });
    open("manifest.json").write(jsonFile({ formatVersion: FORMAT_VERSION, ...describe?.(settings), ...outcome }));
    return summary;
  });
}

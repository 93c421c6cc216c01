import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path of Chromium or Chrome on PATH, or undefined. */
export function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => existsSync(path));
}

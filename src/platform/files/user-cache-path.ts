import { homedir } from "node:os";
import { join } from "node:path";

/** Where downloads, and whatever can be rebuilt from them, are kept between runs. No note text goes there. */
export function userCachePath(...parts: string[]): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "chartsift", ...parts);
}

import { resolve } from "node:path";
import { RefusedError } from "../../platform/errors.js";
import { changeIndex } from "../change-index.js";
import { DEFAULT_INDEX, type IndexManifest, readLoadedSources } from "../manifest.js";

/** Takes a loaded release or table out of an index, by the name that `ontologyInfo` gives it. */
export async function removeSource(
  name: string,
  { index = DEFAULT_INDEX }: { index?: string } = {},
): Promise<IndexManifest> {
  const names = readLoadedSources(index)?.map((source) => source.name) ?? [];
  const found =
    names.find((other) => other === name) ?? names.find((other) => other.toLowerCase() === name.toLowerCase());
  if (!found) throw new RefusedError(`The index has no source "${name}". It has: ${names.join(", ") || "none"}.`);
  return changeIndex(resolve(index), async (sources) => sources.filter((source) => source.name !== found));
}

import { readFileSync } from "node:fs";
import { cached } from "../platform/collections.js";
import { packagePath } from "../platform/package.js";

const templates = new Map<string, string>();

/** The text of `prompts/NAME.txt`, with each `{{slot}}` filled. Values are never searched for slots themselves. */
export function readPrompt(name: string, values: Record<string, string> = {}): string {
  const template = cached(templates, name, () =>
    readFileSync(packagePath("prompts", `${name}.txt`), "utf8")
      .replaceAll("\r", "")
      .trimEnd(),
  );
  return template.replace(/\{\{(\w+)\}\}/g, (_, slot: string) => values[slot]);
}

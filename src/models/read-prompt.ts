import { readFileSync } from "node:fs";
import { cached } from "../platform/collections.js";
import { packagePath } from "../platform/paths.js";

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

/** Note text with nothing that could pass for a prompt's own numbering, or for a chat template's control token. */
export function defuseText(text: string): string {
  return text.replace(/\[(\d+|\/?[A-Z_]+)\]/g, "($1)").replace(/<(?=[|\uff5c/a-z])/gi, "< ");
}

import { RefusedError } from "../../platform/errors.js";

export const CHOICES = {
  knowledge: ["none", "concepts", "rag"],
  rag: ["entries", "chunks"],
} as const;

export interface PromptSettings {
  /** What is added to the prompt: nothing, the concepts that the mapper found, or the nearest ontology entries. */
  knowledge: (typeof CHOICES.knowledge)[number];
  /** The most note text in a prompt. */
  chunkCharacters: number;
  /** Entries for each sentence and concept, or chunks of the concept file for the whole prompt. */
  rag: (typeof CHOICES.rag)[number];
  /** The entries or chunks in a prompt. */
  ragDepth: number;
  ragChunkTokens: number;
}

export const DEFAULT_SETTINGS: PromptSettings = {
  knowledge: "concepts",
  chunkCharacters: 2000,
  rag: "entries",
  ragDepth: 30,
  ragChunkTokens: 64,
};

function problemWith(name: string, value: unknown): string | undefined {
  const choices: readonly unknown[] | undefined = CHOICES[name as keyof typeof CHOICES];
  if (choices) return choices.includes(value) ? undefined : `one of ${choices.join(", ")}`;
  return Number.isInteger(value) && Number(value) > 0 ? undefined : "a whole number above 0";
}

/** The given settings, checked, over the defaults. */
export function promptSettings(given: Partial<PromptSettings>): PromptSettings {
  const settings = { ...DEFAULT_SETTINGS };
  for (const name of Object.keys(settings) as (keyof PromptSettings)[]) {
    if (given[name] === undefined) continue;
    const problem = problemWith(name, given[name]);
    if (problem) throw new RefusedError(`\`${name}\` must be ${problem}.`);
    if (name.startsWith("rag") && given.knowledge !== "rag")
      throw new RefusedError(`\`${name}\` needs \`knowledge\` rag.`);
    Object.assign(settings, { [name]: given[name] });
  }
  return settings;
}

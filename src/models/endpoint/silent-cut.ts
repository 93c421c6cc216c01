import type { ChatRequest } from "../chat-model.js";
import { ollamaName } from "../network/ollama-name.js";

/** The context window that Ollama has loaded a model with. Its OpenAI-compatible API neither tells nor sets it. */
export async function ollamaWindow(send: typeof fetch, url: URL, model: string, signal?: AbortSignal) {
  const listing = await send(new URL("api/ps", url), { signal })
    .then((response) => response.json() as Promise<{ models?: { name: string; context_length?: number }[] } | null>)
    .catch(() => null);
  return listing?.models?.find(({ name }) => ollamaName(name) === ollamaName(model))?.context_length;
}

/** Whether the tokens that a server says it read show a cut, where its window is not known. */
export function looksCut({ system, user }: ChatRequest, promptTokens: number): boolean {
  // A cut prompt fills the window exactly, and default windows are powers of two.
  if (promptTokens >= 2048 && Number.isInteger(Math.log2(promptTokens))) return true;
  // No tokenizer takes less than a token a word. Counts below any real window come from servers that do not count.
  return promptTokens >= 256 && promptTokens < (`${system} ${user}`.match(/\w+/g)?.length ?? 0);
}

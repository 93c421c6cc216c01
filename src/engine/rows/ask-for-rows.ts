import type { Index } from "../../indexing/open-index.js";
import type { VectorOptions } from "../../indexing/open-vectors.js";
import type { Note } from "../../input/note.js";
import { noneDropped } from "../../models/asking/dropped.js";
import { RefusedError } from "../../platform/errors.js";
import { createAsker } from "../create-asker.js";
import { mappedTerms, openKnowledge } from "../prompting/knowledge.js";
import { type PromptSettings, promptSettings } from "../prompting/prompt-settings.js";
import { withStoredTags } from "../stored-tags.js";
import type { ModelReader, ReadNote, RowReader, Target } from "../task.js";

export interface AskOptions
  extends VectorOptions,
    Partial<Pick<PromptSettings, "knowledge" | "chunkCharacters" | "ragDepth">> {
  /** By note id: the short forms or pronouns to ask about, in place of those that the task would find. */
  targets?: ReadonlyMap<string, readonly Target[]>;
}

/** Checks the prompt's settings and opens the knowledge, for rows that are to be read with a model. */
export async function askForRows(
  reader: RowReader,
  index: Index,
  options: AskOptions & { isCascade: boolean },
): Promise<ModelReader<Note, ReadNote>> {
  const { groups = [] } = reader;
  const { knowledge = groups.length > 0 ? "concepts" : "none", targets, isCascade } = options;
  const settings = promptSettings({ ...options, knowledge });
  if (groups.length === 0 && knowledge !== "none") {
    throw new RefusedError("This task names no concept groups, so it takes no `knowledge`.");
  }
  const opened = await openKnowledge(index, settings, options);
  const hints = knowledge === "concepts" ? mappedTerms(({ group }) => groups.includes(group)) : opened.hints;
  const mapper = withStoredTags(index);
  const { chunkCharacters, ragDepth } = settings;
  const prompt = { knowledge, chunkCharacters, ...(knowledge === "rag" && { ragDepth, embeddingModel: opened.model }) };
  return {
    prompt,
    async read(note, context) {
      const tagged = mapper.tag(note);
      const dropped = noneDropped();
      let failure: string | undefined;
      const onFailure = (reason: string) => (failure ??= reason);
      const ask = createAsker(tagged, { ...context, knowledge: hints, chunkCharacters, dropped, onFailure });
      const rows = await reader.read(tagged, { ask, isCascade, targets: targets?.get(note.id) });
      return { note, rows, dropped, failure };
    },
    close: () => opened.close?.(),
  };
}

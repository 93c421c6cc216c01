import { createAsker } from "../engine/create-asker.js";
import { mappedTerms } from "../engine/prompting/knowledge.js";
import { promptSettings } from "../engine/prompting/prompt-settings.js";
import type { Run } from "../engine/run.js";
import type { ReadNote, Task } from "../engine/task.js";
import type { Index } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";
import { noneDropped } from "../models/asking/dropped.js";
import { RefusedError } from "../platform/errors.js";
import { openKnowledge } from "./drugs/model/open-relation-model-reader.js";
import type { ExtractTaskOptions } from "./extract-task.js";

/** Checks the prompt's settings and opens the knowledge, for a task that is to be read with a model. */
export async function openTaskReader(task: Task, index: Index, options: ExtractTaskOptions) {
  const { groups = [] } = task;
  const { knowledge = groups.length > 0 ? "concepts" : "none", targets } = options;
  const settings = promptSettings({ ...options, knowledge });
  if (groups.length === 0 && knowledge !== "none") {
    throw new RefusedError("This task names no concept groups, so it takes no --knowledge.");
  }
  const opened = await openKnowledge(index, settings, options);
  const hints = knowledge === "concepts" ? mappedTerms(({ group }) => groups.includes(group)) : opened.hints;
  const { chunkCharacters, ragDepth } = settings;
  return {
    settings: { knowledge, chunkCharacters, ...(knowledge === "rag" && { ragDepth, embeddingModel: opened.model }) },
    close: () => opened.close?.(),
    read: (notes: AsyncIterable<Note>, run: Run) =>
      run.map(notes, async (note, { model, signal }): Promise<ReadNote> => {
        const tagged = index.mapper.tag(note);
        const dropped = noneDropped();
        let failure: string | undefined;
        const ask =
          model &&
          createAsker(tagged, {
            model,
            signal,
            knowledge: hints,
            chunkCharacters,
            dropped,
            onFailure: (reason) => (failure ??= reason),
          });
        const rows = await task.read(tagged, {
          ask,
          isCascade: run.reader === "cascade",
          targets: targets?.get(note.id),
        });
        return { note, rows, dropped, failure };
      }),
  };
}

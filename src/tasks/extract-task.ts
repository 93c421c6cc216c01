import { resolve } from "node:path";
import { hashFile } from "../engine/hash-files.js";
import { aboutReader, describeInput } from "../engine/manifest.js";
import { type NoteInput, openNotes } from "../engine/open-notes.js";
import type { AskOptions } from "../engine/rows/ask-for-rows.js";
import type { TaskSummary } from "../engine/rows/write-rows.js";
import { rulesOf, runTask, type TaskResult } from "../engine/run-task.js";
import { withStoredTags } from "../engine/stored-tags.js";
import type { ReadNote, Task, TaskOptions, TaskSettings } from "../engine/task.js";
import type { Index } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";
import { RefusedError } from "../platform/errors.js";
import { type FoundTask, findTask } from "./find-task.js";
import { loadResultFiles } from "./result-files.js";

export interface ExtractTaskOptions extends TaskOptions, TaskSettings, AskOptions {}

export type ExtractTaskResult = TaskResult<TaskSummary>;

/** Makes a whole task of one that only says how a note's rows are read. */
async function rowsTask(
  found: FoundTask,
  index: Index,
  options: ExtractTaskOptions,
  input: NoteInput = [],
): Promise<Task<Note, ReadNote, TaskSummary>> {
  const { name } = found;
  const { inventory, fallback, hypothesis, targets, model } = options;
  const reader = await (await found.task()).openTask(index, { inventory, fallback });
  const mapper = withStoredTags(index);
  const openInput = (await found.input?.()) ?? openNotes;
  const source = inventory ? { kind: "inventory", name: resolve(inventory), hash: hashFile(inventory) } : undefined;
  const settings = { name, inventory: source?.name, fallback, targets };
  return {
    job: `extract ${name}`,
    work: { module: import.meta.url, settings },
    source,
    loadResultFiles,

    checkReader(asked) {
      if (!reader.hasRules && (!model || (options.reader ?? "model") !== "model")) {
        throw new RefusedError(
          `The task "${name}" has no rules: it needs \`model\`, and its readers are "model" and "encoder".`,
        );
      }
      if (reader.hasPrompt === false && model && asked !== "rules")
        throw new RefusedError(`The task "${name}" has no prompt: its readers are "rules" and "encoder".`);
      if (asked === "rules" && options.knowledge)
        throw new RefusedError("`knowledge` shapes a model's prompt, and the rules reader has none. Add `model`.");
      return reader.hasRules ? undefined : "model";
    },

    byRules: () => async (note) => ({
      note,
      rows: await reader.read(mapper.tag(note), { isCascade: false, targets: targets?.get(note.id) }),
    }),

    async byModel(run) {
      const { askForRows } = await import("../engine/rows/ask-for-rows.js");
      return askForRows(reader, index, { ...options, isCascade: run.reader === "cascade" });
    },

    byEncoder: async () => ({
      task: name,
      encoding: reader.encoding,
      read: async (note, encoder) => ({
        note,
        rows: await reader.encoding.read(mapper.tag(note), encoder, targets?.get(note.id)),
      }),
    }),

    begin({ run, prompt, leftOut }) {
      const { notes, failures } = openInput(input, { ...options, leftOut });
      const definition = found.file && hashFile(found.file);
      return {
        items: notes,
        extra: {},
        async write(results, files) {
          const { writeRows } = await import("../engine/rows/write-rows.js");
          const report = {
            about: aboutReader(run, prompt?.knowledge),
            failures,
            withoutText: options.reportWithoutText,
          };
          const { summary, outcome } = await writeRows(name, results, files, report);
          return {
            summary,
            settings: { ...prompt, fallback, hypothesis, definition, inventory: source?.hash },
            outcome: { input: describeInput(input, options), ...outcome },
          };
        },
      };
    },
  };
}

export const openWork = rulesOf(async (index, options: ExtractTaskOptions & { name: string }) =>
  rowsTask(await findTask(options.name), index, options),
);

/** As `extractTask`, for a caller that has found the task, and may have opened the index. */
export function extractRows(found: FoundTask, input: NoteInput, options: ExtractTaskOptions, index?: Index) {
  return runTask((opened) => rowsTask(found, opened, options, input), options, index);
}

/** Runs a built-in task or a YAML file's, and writes its rows to `out` with a report and a manifest. */
export async function extractTask(
  task: string,
  input: NoteInput,
  options: ExtractTaskOptions,
): Promise<ExtractTaskResult> {
  return extractRows(await findTask(task), input, options);
}

import { resolve } from "node:path";
import { aboutReader, describeInput, hashFile } from "../../engine/manifest.js";
import { type NoteInput, openNotes } from "../../engine/open-notes.js";
import type { AskOptions } from "../../engine/rows/ask-for-rows.js";
import type { TaskSummary } from "../../engine/rows/row-files.js";
import { withStoredTags } from "../../engine/stored-tags.js";
import type { Job, OpenTask, ReadNote, TaskOptions, TaskSettings } from "../../engine/task.js";
import type { Benchmark } from "../../evaluation/benchmark.js";
import type { Index } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import { RefusedError } from "../../platform/errors.js";

export interface ExtractTaskOptions extends TaskOptions, TaskSettings, AskOptions {}

/** A task whose results are rows of a note. It need say only how they are read and scored. */
export interface RowsDefinition {
  name: string;
  /** Of a task that is written in YAML. */
  file?: string;
  /** Its own reader of the input, where that is not plain notes. */
  input?(): Promise<typeof openNotes>;
  reader(): Promise<{ openTask: OpenTask }>;
  benchmark(): Promise<{ benchmark: Benchmark }>;
}

export async function openRows(
  found: RowsDefinition,
  index: Index,
  options: ExtractTaskOptions,
  input: NoteInput,
): Promise<Job<Note, ReadNote, TaskSummary>> {
  const { name } = found;
  const { inventory, fallback, hypothesis, targets, model } = options;
  const reader = await (await found.reader()).openTask(index, { inventory, fallback });
  const mapper = withStoredTags(index);
  const openInput = (await found.input?.()) ?? openNotes;
  const source = inventory ? { kind: "inventory", name: resolve(inventory), hash: hashFile(inventory) } : undefined;
  return {
    name: `extract ${name}`,
    shared: { inventory: source?.name, fallback, targets },
    source,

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

    byRules: () => ({
      read: async (note) => ({
        note,
        rows: await reader.read(mapper.tag(note), { isCascade: false, targets: targets?.get(note.id) }),
      }),
    }),

    async byModel(run) {
      const { askForRows } = await import("../../engine/rows/ask-for-rows.js");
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
          const { writeRows } = await import("../../engine/rows/row-files.js");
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

import { chooseIndex } from "../engine/choose-index.js";
import { aboutReader, describeInput, describeOptOut, describeRun, hashFile } from "../engine/describe-run.js";
import { indexSetup } from "../engine/index-setup.js";
import { mapItems, type ScaleOptions } from "../engine/map-batches.js";
import { type NoteInput, openNotes } from "../engine/open-notes.js";
import type { PromptSettings } from "../engine/prompting/prompt-settings.js";
import type { Reader, Run, RunOptions, RunResult } from "../engine/run.js";
import type { ReadNote, Task, TaskSettings } from "../engine/task.js";
import { type Results, withResults } from "../engine/with-results.js";
import { readerOf, withRun } from "../engine/with-run.js";
import { type TaskSummary, writeTask } from "../engine/write-task.js";
import { type Index, openIndex } from "../indexing/open-index.js";
import type { VectorOptions } from "../indexing/open-vectors.js";
import type { NoteOptions } from "../input/note-options.js";
import { RefusedError } from "../platform/errors.js";
import type { ExtractRelationsOptions } from "./drugs/extract-relations.js";
import { type FoundTask, findTask } from "./find-task.js";
import { type Targets, taskBatch, taskSetup } from "./task-thread.js";

export interface ExtractTaskOptions
  extends RunOptions,
    NoteOptions,
    VectorOptions,
    TaskSettings,
    ScaleOptions,
    Pick<ExtractRelationsOptions, "index" | "rules" | "reportWithoutText">,
    Partial<Pick<PromptSettings, "knowledge" | "chunkCharacters" | "ragDepth">> {
  /** The short forms or pronouns to ask about, in place of those that the task would find. */
  targets?: Targets;
}

export interface ExtractTaskResult extends RunResult {
  /** Absent for a dry run. */
  summary?: TaskSummary;
}

function checkReader(name: string, task: Task, reader: Reader, { model, knowledge }: ExtractTaskOptions): void {
  if (reader === "encoder") return;
  if (!task.hasRules && (!model || reader !== "model")) {
    throw new RefusedError(
      `The task "${name}" has no rules: it needs --model, and its readers are "model" and "encoder".`,
    );
  }
  if (task.hasPrompt === false && model && reader !== "rules") {
    throw new RefusedError(`The task "${name}" has no prompt: its readers are "rules" and "encoder".`);
  }
  if (reader === "rules" && knowledge) {
    throw new RefusedError("--knowledge shapes a model's prompt, and the rules reader has none. Add --model.");
  }
}

async function readInto(
  { name, file, task: load, input: loadInput }: FoundTask,
  input: NoteInput,
  index: Index,
  options: ExtractTaskOptions & Results,
): Promise<ExtractTaskResult> {
  const { inventory, fallback, hypothesis, targets, rules } = options;
  const settings = { inventory, fallback };
  const task = await (await load()).openTask(index, settings);
  const usual = readerOf(options);
  const reader = options.reader ?? (usual === "cascade" && !task.hasRules ? "model" : usual);
  checkReader(name, task, reader, options);
  const { notes, failures } = ((await loadInput?.()) ?? openNotes)(input, options);

  async function write(run: Run<Reader>, results: AsyncIterable<ReadNote>, prompt?: { knowledge: string }) {
    if (options.dryRun) {
      for await (const _ of results);
      return run.result();
    }
    const [definition, inventoryHash, rulesHash] = [file, inventory, rules].map((path) => path && hashFile(path));
    const summary = await writeTask(name, results, {
      ...options,
      failures,
      about: aboutReader(run, prompt?.knowledge),
      manifest: () => ({
        ...describeRun(`extract ${name}`, run, index),
        ...prompt,
        fallback,
        hypothesis,
        definition,
        inventory: inventoryHash,
        rules: rulesHash,
        optOut: describeOptOut(options),
        input: describeInput(input, options),
      }),
    });
    return { ...run.result(), summary };
  }

  if (reader === "encoder") {
    const { withEncoderRun } = await import("../engine/with-encoder-run.js");
    return withEncoderRun({ task: name, encoding: task.encoding }, options, (run, read) =>
      write(
        run,
        run.map(notes, async (note) => ({ note, rows: await read(index.mapper.tag(note), targets?.get(note.id)) })),
      ),
    );
  }
  return withRun({ ...options, reader: task.hasRules ? options.reader : reader }, async (run) => {
    if (reader === "rules") {
      const module = new URL("./task-thread.js", import.meta.url);
      const setup = taskSetup(indexSetup(index, options), name, settings, targets);
      const work = { module, setup, run: taskBatch(task, index, targets) };
      return write(run, mapItems(notes, { ...work, sizeOf: ({ text }) => text.length }, options));
    }
    const asker = await (await import("./open-task-reader.js")).openTaskReader(task, index, options);
    return write(run, asker.read(notes, run), asker.settings).finally(asker.close);
  });
}

export function runTask(found: FoundTask, input: NoteInput, index: Index, options: ExtractTaskOptions) {
  return withResults(`extract ${found.name}`, options, (extraction) => readInto(found, input, index, extraction));
}

/** Runs a built-in task or a YAML file's, and writes its rows to `out` with a report and a manifest. */
export async function extractTask(
  task: string,
  input: NoteInput,
  options: ExtractTaskOptions,
): Promise<ExtractTaskResult> {
  const found = await findTask(task);
  const index = await openIndex(await chooseIndex(options), { rules: options.rules });
  return runTask(found, input, index, options).finally(index.close);
}

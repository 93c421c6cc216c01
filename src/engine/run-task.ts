import { type Index, openIndex } from "../indexing/open-index.js";
import { type LeftOut, openLeftOut } from "../input/left-out.js";
import type { ChatModel } from "../models/chat-model.js";
import { RefusedError } from "../platform/errors.js";
import { chooseIndex } from "./choose-index.js";
import { type ResultFolder, withResultFolder } from "./folder/result-folder.js";
import { hashFile } from "./hash-files.js";
import { describeOptOut, describeRun } from "./manifest.js";
import { mapItems } from "./map-work.js";
import { indexSetup } from "./open-worker.js";
import type { Reader, Run, RunResult } from "./run.js";
import { tagAhead } from "./stored-tags.js";
import type { Item, PromptRecord, Task, TaskOptions } from "./task.js";
import { localRun, readerOf, withRun } from "./with-run.js";
import { writeResults } from "./write-results.js";

type AnyTask<Input extends Item, Result> = Task<Input, Result, unknown, unknown>;

export interface TaskResult<Summary> extends RunResult {
  /** Absent for a dry run. */
  summary?: Summary;
}

/**
 * Runs a task over its items, and writes its files, report and manifest to `out`, which it has to itself.
 * Patients who were purged from there stay out, and what earlier runs left there of those who have opted out is erased.
 */
export async function runTask<Input extends Item, Result, Summary, Extra>(
  open: (index: Index) => Task<Input, Result, Summary, Extra> | Promise<Task<Input, Result, Summary, Extra>>,
  options: TaskOptions,
  openedIndex?: Index,
): Promise<TaskResult<Summary> & Extra> {
  const { out, rules, optOut, dryRun } = options;
  const index = openedIndex ?? (await openIndex(await chooseIndex(options), { rules }));
  try {
    const task = await open(index);
    return await withResultFolder(out, task.job, async (folder) => {
      if (!dryRun) folder.checkReplaceable("report.html", "manifest.json", ...(task.writtenLast ?? []));
      const leftOut = await openLeftOut(options, folder.ledger.wasPurged);
      const result = await withReader(task, index, options, async ({ run, prompt, read }) => {
        const { items, extra, write } = task.begin({ run, prompt, leftOut });
        if (dryRun) {
          for await (const _ of read(items));
          return { ...run.result(), ...extra };
        }
        const describe = (settings?: object) => ({
          ...describeRun(task.job, run, index),
          ...settings,
          rules: rules && hashFile(rules),
          optOut: describeOptOut(optOut, leftOut),
        });
        const summary = await writeResults(folder, (files) => write(read(items), files), describe);
        return { ...run.result(), summary, ...extra };
      });
      if (leftOut.list && !dryRun) await eraseOptedOut(task, folder, leftOut, options);
      return result;
    });
  } finally {
    if (!openedIndex) index.close();
  }
}

interface Reading<Input, Result> {
  run: Run<Reader>;
  prompt?: PromptRecord;
  /** Gives the results in the items' order. */
  read(items: AsyncIterable<Input>): AsyncIterable<Result>;
}

const NOT_FOR_ENCODERS = ["baseUrl", "dryRun", "offline", "knowledge", "calls", "types"];

/**
 * Opens the reader that the options call for. The rules run whole on threads or the queue. A model is asked from this
 * process alone, which keeps one key, one budget and one store of replies, and a queue's workers tag the notes for it.
 */
async function withReader<Input extends Item, Result, Done>(
  task: AnyTask<Input, Result>,
  index: Index,
  options: TaskOptions,
  use: (reading: Reading<Input, Result>) => Promise<Done>,
): Promise<Done> {
  const asked = readerOf(options);
  const isQueued = (options.queue ?? options.shared) !== undefined;
  const tagged = (items: AsyncIterable<Input>) =>
    isQueued ? tagAhead(items, index, { ...options, onProgress: undefined }) : items;
  if (asked === "encoder" && task.byEncoder) {
    const [stray] = Object.entries(options).find(([name, value]) => value && NOT_FOR_ENCODERS.includes(name)) ?? [];
    if (stray)
      throw new RefusedError(`An encoder runs in this process and has no prompt, so it takes no \`${stray}\`.`);
    const { openEncoder } = await import("../models/encoder/open-encoder.js");
    const reader = await task.byEncoder();
    const encoder = await openEncoder(options.model, { task: reader.task, signal: options.signal });
    const answers = reader.encoding.answers?.(encoder.labels);
    const run = { ...localRun(asked, options), encoder: { name: encoder.name, answers } };
    return use({ run, read: (items) => run.map(tagged(items), (item) => reader.read(item, encoder)) }).finally(
      encoder.close,
    );
  }
  return withRun({ ...options, reader: task.checkReader?.(asked) ?? options.reader }, async (run) => {
    if (run.reader === "rules") {
      const { today } = run;
      const settings: SharedTask<object> = { options: task.work.settings, today, source: task.source };
      const work = { ...task.work, settings, index: indexSetup(index, options), run: inBatch(task.byRules(today)) };
      return use({ run, read: (items) => mapItems(items, work, options) });
    }
    const { prompt, read, close } = await task.byModel(run);
    return use({
      run,
      prompt,
      read: (items) =>
        run.map(tagged(items), (item, { model, signal }) => read(item, { model: model as ChatModel, signal })),
    }).finally(close);
  });
}

function inBatch<Input, Result>(read: (item: Input) => Result | Promise<Result>) {
  return async (items: readonly Input[]): Promise<Result[]> => {
    const results: Result[] = [];
    for (const item of items) results.push(await read(item));
    return results;
  };
}

/** What a worker is told of a task. */
export interface SharedTask<Options> extends Pick<AnyTask<Item, unknown>, "source"> {
  options: Options;
  today: string;
}

/** Makes a task's `openWork`, by which a thread or a queue's worker takes its share of the rules' reading. */
export function rulesOf<Options, Input extends Item, Result>(
  open: (index: Index, options: Options) => AnyTask<Input, Result> | Promise<AnyTask<Input, Result>>,
) {
  return async (index: Index, { options, today, source }: SharedTask<Options>) => {
    const task = await open(index, options);
    if (source && task.source?.hash !== source.hash)
      throw new RefusedError(`A worker's ${source.name} is not the ${source.kind} that the run began with.`);
    return inBatch(task.byRules(today));
  };
}

async function eraseOptedOut(
  { loadResultFiles }: Pick<AnyTask<Item, unknown>, "loadResultFiles">,
  folder: ResultFolder,
  leftOut: LeftOut,
  { onWarning }: TaskOptions,
): Promise<void> {
  const { purgeRun } = await import("./folder/purge-run.js");
  const tasks = await loadResultFiles();
  await leftOut.erase(async (patients) => {
    const { found, deleted } = await purgeRun(folder, patients, { tasks, isAnyListed: leftOut.counts().listed > 0 });
    if (deleted.length > 0)
      onWarning?.(`earlier files deleted, as they may be of a patient who opted out: ${deleted.length}`);
    return found;
  });
}

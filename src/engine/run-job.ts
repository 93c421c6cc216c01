import type { Index } from "../indexing/open-index.js";
import { type LeftOut, openLeftOut } from "../input/left-out.js";
import type { ChatModel } from "../models/chat-model.js";
import { RefusedError } from "../platform/errors.js";
import type { ResultFiles } from "./folder/purge-run.js";
import { type ResultFolder, withResultFolder, writeResults } from "./folder/result-folder.js";
import { describeOptOut, describeRun, hashFile } from "./manifest.js";
import { mapItems } from "./map-work.js";
import { indexSetup } from "./open-worker.js";
import type { Reader, Run, RunResult } from "./run.js";
import { tagAhead } from "./stored-tags.js";
import type { Item, Job, PromptRecord, TaskOptions } from "./task.js";
import { localRun, readerOf, withRun } from "./with-run.js";

export interface TaskResult<Summary> extends RunResult {
  /** Absent for a dry run. */
  summary?: Summary;
}

/** The job's index, and what the engine must be told of the tasks above it. */
interface Host {
  index: Index;
  /** The module whose `openWork` opens `task` on a thread or a queue's worker. */
  module: string;
  task: string;
  /** Every task's files, for erasing those who opt out. */
  loadResultFiles(): Promise<ResultFiles[]>;
}

/**
 * Runs a job over its items, and writes its files, report and manifest to `out`, which it has to itself.
 * Patients who were purged from there stay out, and what earlier runs left there of those who have opted out is erased.
 */
export function runJob<Summary, Extra>(
  job: Job<Item, unknown, Summary, Extra>,
  host: Host,
  options: TaskOptions,
): Promise<TaskResult<Summary> & Extra> {
  const { out, rules, optOut, dryRun } = options;
  return withResultFolder(out, job.name, async (folder) => {
    if (!dryRun) folder.checkReplaceable("report.html", "manifest.json", ...(job.writtenLast ?? []));
    const leftOut = await openLeftOut(options, folder.ledger.wasPurged);
    const result = await withReader(job, host, options, async ({ run, prompt, read }) => {
      const { items, extra, write } = job.begin({ run, prompt, leftOut });
      if (dryRun) {
        for await (const _ of read(items));
        return { ...run.result(), ...extra };
      }
      const describe = (settings?: object) => ({
        ...describeRun(job.name, run, host.index),
        ...settings,
        rules: rules && hashFile(rules),
        optOut: describeOptOut(optOut, leftOut),
      });
      const summary = await writeResults(folder, (files) => write(read(items), files), describe);
      return { ...run.result(), summary, ...extra };
    });
    if (leftOut.list && !dryRun) await eraseOptedOut(await host.loadResultFiles(), folder, leftOut, options);
    return result;
  });
}

interface Reading {
  run: Run<Reader>;
  prompt?: PromptRecord;
  /** Gives the results in the items' order. */
  read(items: AsyncIterable<Item>): AsyncIterable<unknown>;
}

const NOT_FOR_ENCODERS = ["baseUrl", "dryRun", "offline", "knowledge", "calls", "types"];

/**
 * Opens the reader that the options call for. The rules run whole on threads or the queue. A model is asked from this
 * process alone, which keeps one key, one budget and one store of replies, and a queue's workers tag the notes for it.
 */
async function withReader<Done>(
  job: Job<Item, unknown, unknown, unknown>,
  { index, module, task }: Host,
  options: TaskOptions,
  use: (reading: Reading) => Promise<Done>,
): Promise<Done> {
  const asked = readerOf(options);
  const isQueued = (options.queue ?? options.shared) !== undefined;
  const tagged = (items: AsyncIterable<Item>) =>
    isQueued ? tagAhead(items, index, { ...options, onProgress: undefined }) : items;
  if (asked === "encoder" && job.byEncoder) {
    const [stray] = Object.entries(options).find(([name, value]) => value && NOT_FOR_ENCODERS.includes(name)) ?? [];
    if (stray)
      throw new RefusedError(`An encoder runs in this process and has no prompt, so it takes no \`${stray}\`.`);
    const { openEncoder } = await import("../models/encoder/open-encoder.js");
    const reader = await job.byEncoder();
    const encoder = await openEncoder(options.model, { task: reader.task, signal: options.signal });
    const answers = reader.encoding.answers?.(encoder.labels);
    const run = { ...localRun(asked, options), encoder: { name: encoder.name, answers } };
    return use({ run, read: (items) => run.map(tagged(items), (item) => reader.read(item, encoder)) }).finally(
      encoder.close,
    );
  }
  return withRun({ ...options, reader: job.checkReader?.(asked) ?? options.reader }, async (run) => {
    if (run.reader === "rules") {
      const { today } = run;
      const settings: SharedJob = { task, options: job.shared, today, source: job.source };
      const work = { module, settings, index: indexSetup(index, options), run: readByRules(job, settings) };
      return use({ run, read: (items) => mapItems(items, work, options) });
    }
    const { prompt, read, close } = await job.byModel(run);
    return use({
      run,
      prompt,
      read: (items) =>
        run.map(tagged(items), (item, { model, signal }) => read(item, { model: model as ChatModel, signal })),
    }).finally(close);
  });
}

/** What a worker is told of a job. */
export interface SharedJob extends Pick<Job, "source"> {
  task: string;
  options: object;
  today: string;
}

/** The function by which this thread, or a worker, reads a batch. */
export function readByRules(job: Pick<Job, "source" | "byRules">, { today, source }: SharedJob) {
  if (source && job.source?.hash !== source.hash)
    throw new RefusedError(`A worker's ${source.name} is not the ${source.kind} that the run began with.`);
  const { read } = job.byRules(today);
  return async (items: readonly Item[]): Promise<unknown[]> => {
    const results = [];
    for (const item of items) results.push(await read(item));
    return results;
  };
}

async function eraseOptedOut(
  tasks: ResultFiles[],
  folder: ResultFolder,
  leftOut: LeftOut,
  { onWarning }: TaskOptions,
): Promise<void> {
  const { purgeRun } = await import("./folder/purge-run.js");
  await leftOut.erase(async (patients) => {
    const { found, deleted } = await purgeRun(folder, patients, { tasks, isAnyListed: leftOut.counts().listed > 0 });
    if (deleted.length > 0)
      onWarning?.(`earlier files deleted, as they may be of a patient who opted out: ${deleted.length}`);
    return found;
  });
}

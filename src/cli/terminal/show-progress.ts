import type { RunOptions } from "../../engine/run.js";
import type { VectorOptions } from "../../indexing/open-vectors.js";
import type { NoteOptions, ReadProgress } from "../../input/note-options.js";
import { counted, formatCount, printable } from "../../platform/format.js";

const TERMINAL_MILLISECONDS = 250;
const LOG_MILLISECONDS = 30_000;
/** Less time than this is too short to need progress, or to measure a rate over. */
const SHORT_MILLISECONDS = 1000;
const ERASE_LINE = "\r\x1b[K";

interface Mark {
  time: number;
  done: number;
}

/**
 * The rate is measured since `from`, which now and then moves up to `next`, so that a fast start of replayed answers drops out.
 * cli-progress measures it over a fixed number of updates, and so misjudges work that comes in bursts.
 */
let stage: { label: string; from: Mark; next: Mark; last: Mark } | undefined;
let shownAt = SHORT_MILLISECONDS;
let isOnScreen = false;

function secondsLeft(label: string, now: Mark, total: number): number | undefined {
  if (stage?.label !== label || now.done < stage.last.done) stage = { label, from: now, next: now, last: now };
  const { from, next, last } = stage;
  if (now.done > last.done) {
    stage.last = now;
    const hasDoubled = now.time - next.time > Math.max(next.time - from.time, SHORT_MILLISECONDS) * 1.5;
    if (hasDoubled) [stage.from, stage.next] = [next, now];
  }
  const [elapsed, gained] = [now.time - stage.from.time, now.done - stage.from.done];
  if (now.done >= total || gained === 0 || elapsed < SHORT_MILLISECONDS) return undefined;
  return ((total - now.done) * elapsed) / gained / 1000;
}

function formatDuration(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  const minutes = Math.round(seconds / 60);
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/**
 * Shows on stderr how far long work has come, and the time left: one rewritten line on a terminal, and a line now and
 * then in a log. It may be called for every item. A new label starts a new estimate. `detail` replaces "3 of 10".
 */
export function showProgress(label: string, done: number, total = 0, detail?: string | (() => string)): void {
  const time = performance.now();
  const left = secondsLeft(label, { time, done }, total);
  const { stderr, env } = process;
  const canRewrite = stderr.isTTY && env.TERM !== "dumb";
  if (time - shownAt < (canRewrite ? TERMINAL_MILLISECONDS : LOG_MILLISECONDS)) return;
  shownAt = time;
  const parts = [
    total > 0 && `${Math.floor(100 * Math.min(done / total, 1))}%`,
    left && `about ${formatDuration(left)} left`,
    typeof detail === "function"
      ? detail()
      : (detail ?? formatCount(done) + (total ? ` of ${formatCount(total)}` : "")),
  ];
  const line = printable(`${label}: ${parts.filter(Boolean).join(", ")}`);
  // A line that wraps cannot be rewritten.
  stderr.write(canRewrite ? ERASE_LINE + line.slice(0, (stderr.columns || 80) - 1) : `${line}\n`);
  isOnScreen = canRewrite;
}

/** Takes the progress line off the terminal, before anything else is printed. */
export function clearProgress(): void {
  if (isOnScreen) process.stderr.write(ERASE_LINE);
  isOnScreen = false;
}

export type ProgressHooks = Pick<RunOptions, "onProgress"> & Pick<NoteOptions, "onRead" | "onTotal">;

/** Shows the fetching and embedding that a job may have to do before its own work. */
export const PREPARATION_PROGRESS: Pick<VectorOptions, "onDownload" | "onVectorProgress"> = {
  onDownload: (received, total) =>
    showProgress("Downloading", received, total, `${formatCount(Math.round(received / 1e6))} MB`),
  onVectorProgress: ({ stage, done, total }) => showProgress(`Building the vector index (${stage})`, done, total),
};

/** Progress by the share of the input that is read, for a job that handles each note as it comes. */
export function showReading({ kind, count, share }: ReadProgress, label = `Reading ${kind}`): void {
  showProgress(label, share, 1, () => counted(count, kind === "notes" ? "note" : "fact"));
}

/** Shows a job's reading until its work starts, and then its patients or notes against their total. */
export function jobProgress(label?: string): Required<ProgressHooks> {
  let total: { notes?: number; patients?: number } = {};
  let isWorking = false;
  return {
    onRead(read) {
      // Each of `compare`'s arms reads the notes again.
      if (read.kind === "notes" && read.count === 1) isWorking = false;
      if (!isWorking) showReading(read);
    },
    onTotal(estimate) {
      total = estimate;
    },
    onProgress(done, model) {
      isWorking = true;
      const [unit, verb] = total.patients === undefined ? ["note", "Extracting"] : ["patient", "Screening"];
      const detail = () => `${counted(done, unit)}${model ? `, ${counted(model.calls, "model call")}` : ""}`;
      showProgress(label ?? verb, done, total.patients ?? total.notes, detail);
    },
  };
}

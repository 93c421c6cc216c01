import { formatCount } from "../../platform/format-count.js";
import { printable } from "../../platform/tables/format-table.js";

const TERMINAL_MILLISECONDS = 250;
const LOG_MILLISECONDS = 30_000;
/** Less time than this is too short to need progress, or to measure a rate over. */
const SHORT_MILLISECONDS = 1000;
const ERASE_LINE = "\r\x1b[K";

interface Mark {
  time: number;
  done: number;
}

/** The rate is measured from `from`, which moves up to `next`, so that a start of replayed answers is forgotten. */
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

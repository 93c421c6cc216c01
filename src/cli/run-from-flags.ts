import type { RunOptions, RunResult } from "../engine/run.js";
import type { ModelSummary } from "../models/replies/model-summary.js";
import { formatCount } from "../platform/format.js";
import type { ModelFlags } from "./options/model-options.js";
import { markFailedItems, printResult, warn } from "./terminal/print.js";
import { jobProgress, PREPARATION_PROGRESS, type ProgressHooks } from "./terminal/show-progress.js";
import { withCancel } from "./terminal/with-cancel.js";

function adviceOnCancel({ model, out }: ModelFlags): string {
  if (!model) return "Cancelled, with no result half-written. Run the same command again to finish.";
  // Replies are stored in a folder, and `protocol draft` may be given a file.
  return out && !/\.ya?ml$/i.test(out)
    ? "Cancelled. The model's replies are kept, and the same command resumes from them."
    : "Cancelled. Give --out a folder to keep the model's replies, so that a run can resume.";
}

/** Runs a job with progress on stderr and a clean stop at Ctrl-C, then reports on the model and sets the exit code. */
export async function runFromFlags<Result extends RunResult>(
  { allowHost, ...flags }: ModelFlags,
  job: (options: RunOptions & ProgressHooks) => Promise<Result>,
): Promise<Result> {
  const result = await withCancel(adviceOnCancel(flags), (signal) =>
    job({ ...flags, ...jobProgress(), ...PREPARATION_PROGRESS, allowHosts: allowHost, signal }),
  );
  const { model, samplePrompt } = result;
  if (model?.mode === "dry run") printResult(flags, { model, samplePrompt }, () => formatDryRun(model, samplePrompt));
  else if (model) printUsage(model);
  return result;
}

const costOf = ({ cost }: ModelSummary): string =>
  cost === undefined ? "" : `, costing ${cost.toFixed(cost < 1 ? 4 : 2)}`;

function formatDryRun(model: ModelSummary, samplePrompt: string | undefined): string {
  const { calls, promptTokens, replyTokens, replayed } = model;
  return [
    `Dry run: ${formatCount(calls)} calls to ${model.name}, with about ${formatCount(promptTokens)} prompt tokens and at most ${formatCount(replyTokens)} reply tokens${costOf(model)}.`,
    ...(replayed.calls > 0 ? [`${formatCount(replayed.calls)} more are already answered in the run store.`] : []),
    ...(samplePrompt ? [`\nSample prompt:\n\n${samplePrompt.replace(/[^\P{Cc}\n\t]/gu, " ")}`] : []),
  ].join("\n");
}

function printUsage(model: ModelSummary): void {
  const { calls, promptTokens, replyTokens, replayed } = model;
  console.error(
    `${model.name}: ${formatCount(calls)} calls, ${formatCount(promptTokens)} prompt and ${formatCount(replyTokens)} reply tokens${costOf(model)}; ${formatCount(replayed.calls)} answers from the run store.`,
  );
  const failures = Object.entries(model.failures);
  if (failures.length === 0) return;
  for (const [reason, questions] of failures) warn(`${formatCount(questions)} failed: ${reason}`);
  warn("run the same command again to ask only what failed.");
  markFailedItems();
}

import type { RunOptions } from "../../engine/run.js";
import type { VectorOptions } from "../../indexing/open-vectors.js";
import type { NoteOptions, ReadProgress } from "../../input/note-options.js";
import { counted, formatCount } from "../../platform/format-count.js";
import { showProgress } from "./show-progress.js";

export type ProgressHooks = Pick<RunOptions, "onProgress"> & Pick<NoteOptions, "onRead" | "onTotal">;

/** Shows the fetching and embedding that a job may have to do before its own work. */
export const PREPARATION_PROGRESS: Pick<VectorOptions, "onDownload" | "onVectorProgress"> = {
  onDownload: (received, total) =>
    showProgress("Downloading", received, total, `${formatCount(Math.round(received / 1e6))} MB`),
  onVectorProgress: ({ stage, done, total }) => showProgress(`Building the vector index (${stage})`, done, total),
};

/** For a job that keeps pace with its reading. */
export function showReading({ kind, count, share }: ReadProgress, label = `Reading ${kind}`): void {
  showProgress(label, share, 1, () => counted(count, kind === "notes" ? "note" : "fact"));
}

/** Shows a job's reading until its work starts, and then its patients or notes against their total. */
export function jobProgress(label?: string): Required<ProgressHooks> {
  let total: { notes?: number; patients?: number } = {};
  let isWorking = false;
  return {
    onRead(read) {
      // One of `compare`'s arms follows another.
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

import { setImmediate } from "node:timers/promises";
import { isEncoderFolder } from "../models/encoder/encoder-file.js";
import { RefusedError } from "../platform/errors.js";
import { today } from "../text/day.js";
import { READERS, type Reader, type Run, type RunOptions } from "./run.js";

export function readerOf({ reader, model, baseUrl }: Partial<RunOptions>): Reader {
  return reader ?? (!model ? "rules" : !baseUrl && isEncoderFolder(model) ? "encoder" : "cascade");
}

/** A run that asks no language model. */
export function localRun<By extends Reader>(reader: By, { signal, onProgress }: RunOptions): Run<By> {
  return {
    reader,
    today: today(),
    async *map(items, task) {
      let count = 0;
      for await (const item of items) {
        signal?.throwIfAborted();
        yield task(item, { signal });
        onProgress?.(++count, undefined);
        // Files may be read without ever returning to the event loop, where Ctrl-C is heard.
        if (count % 64 === 0) await setImmediate();
      }
    },
    result: () => ({}),
  };
}

/**
 * Gives `job` a run with the reader that the options call for. With a model, it resumes from the store in `out`.
 * In a dry run the job should go through `map`'s results and write nothing.
 */
export async function withRun<Result>(options: RunOptions, job: (run: Run) => Promise<Result>): Promise<Result> {
  const { model } = options;
  const reader = readerOf(options);
  if (!READERS.includes(reader)) throw new RefusedError(`The reader must be one of ${READERS.join(", ")}.`);
  if (reader === "rules") {
    if (options.dryRun)
      throw new RefusedError("`dryRun` counts model calls, and the rules reader makes none. Add `model`.");
    if (!options.reader && (options.baseUrl || options.offline)) {
      throw new RefusedError(`\`${options.baseUrl ? "baseUrl" : "offline"}\` needs \`model\`, the model's name.`);
    }
    return job(localRun(reader, options));
  }
  if (reader === "encoder")
    throw new RefusedError("An encoder reads only for `extract`. Use the rules or a language model.");
  if (!model)
    throw new RefusedError(`\`reader\` ${reader} needs \`model\`: a name at \`baseUrl\`, a .gguf file, or local.`);
  const { withModelRun } = await import("./with-model-run.js");
  return withModelRun({ ...options, model, reader }, today(), job);
}

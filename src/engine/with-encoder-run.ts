import type { TaggedNote } from "../mapper/mention.js";
import { openEncoder } from "../models/encoder/open-encoder.js";
import { RefusedError } from "../platform/errors.js";
import { flagOf } from "../platform/flag-of.js";
import type { Encoding } from "./encoding.js";
import type { Run, RunOptions } from "./run.js";
import type { Row, Target } from "./task.js";
import { localRun } from "./with-run.js";

export type EncoderReader = (tagged: TaggedNote, targets?: readonly Target[]) => Promise<Row[]>;

const FOR_OTHER_READERS = ["baseUrl", "dryRun", "offline", "knowledge", "calls", "types", "queue"];

/** Gives `job` a run that reads with the encoder in `options.model`. */
export async function withEncoderRun<Result>(
  { task, encoding }: { task: string; encoding: Encoding },
  options: RunOptions,
  job: (run: Run<"encoder">, read: EncoderReader) => Promise<Result>,
): Promise<Result> {
  const [stray] = Object.entries(options).find(([name, value]) => value && FOR_OTHER_READERS.includes(name)) ?? [];
  if (stray)
    throw new RefusedError(`An encoder runs in this process and has no prompt, so it takes no ${flagOf(stray)}.`);
  const encoder = await openEncoder(options.model, { task, signal: options.signal });
  const run = {
    ...localRun("encoder", options),
    encoder: { name: encoder.name, answers: encoding.answers?.(encoder.labels) },
  };
  return job(run, (tagged, targets) => encoding.read(tagged, encoder, targets)).finally(encoder.close);
}

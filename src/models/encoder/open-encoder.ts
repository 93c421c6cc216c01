import { readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { z } from "zod";
import { RefusedError } from "../../platform/errors.js";
import { readText } from "../../platform/files/read-text.js";
import { parseObject } from "../../platform/json.js";
import { sha256 } from "../../platform/sha256.js";
import { importOnnxRuntime, type ModelInput, openSession } from "../onnx-runtime.js";
import { ENCODER_FILE, ENCODER_FORMAT_VERSION, isEncoderFolder, WEIGHTS } from "./encoder-file.js";
import { openWordPieces, type WordPieces } from "./word-pieces.js";

const SETTINGS = z.object({ task: z.string(), labels: z.array(z.string()).min(1), window: z.int().min(32) });

type EncoderSettings = z.infer<typeof SETTINGS>;

export interface Encoder extends EncoderSettings {
  /** The folder's name, and the start of its weights' hash. */
  name: string;
  pieces: WordPieces;
  /** Each token's outputs. Eight-bit weights round by the batch, so a sequence runs alone, and always gives the same. */
  run(input: ModelInput): Promise<Float32Array[]>;
  close(): Promise<void>;
}

function readSettings(folder: unknown): EncoderSettings & { folder: string } {
  if (!isEncoderFolder(folder)) {
    throw new RefusedError(
      "`reader` encoder needs `model`, a folder that `chartsift train finetune` or `distill` wrote.",
    );
  }
  const path = join(folder, ENCODER_FILE);
  const written = parseObject(readText(path).trim());
  if (Number(written?.formatVersion) > ENCODER_FORMAT_VERSION) {
    throw new RefusedError(`${folder} was trained by a later Chartsift. Upgrade to use it.`);
  }
  const { data } = SETTINGS.safeParse(written);
  if (!data) throw new RefusedError(`${path} is damaged. Copy the encoder's folder again, or train it again.`);
  return { ...data, folder };
}

/** Opens an encoder that was trained for `task`. */
export async function openEncoder(
  model: unknown,
  { task, weights = "quantised", signal }: { task: string; weights?: keyof typeof WEIGHTS; signal?: AbortSignal },
): Promise<Encoder> {
  const { folder, ...settings } = readSettings(model);
  if (settings.task !== task) throw new RefusedError(`${folder} was trained for "${settings.task}", not "${task}".`);
  const runtime = await importOnnxRuntime("An encoder");
  const path = join(folder, WEIGHTS[weights]);
  const pieces = openWordPieces(runtime, folder);
  const session = await openSession(runtime, path);
  return {
    ...settings,
    name: `${basename(resolve(folder))}@${sha256(readFileSync(path)).slice(0, 8)}`,
    pieces,
    async run(input) {
      signal?.throwIfAborted();
      const { data, dims } = await session.run([input]);
      return input.ids.map((_, at) => data.subarray(at * dims[2], (at + 1) * dims[2]));
    },
    close: session.close,
  };
}

import { existsSync, readdirSync, renameSync, rmdirSync, rmSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { RefusedError } from "../platform/errors.js";
import { makePrivateFolder, writePrivateFile } from "../platform/files/private-file.js";
import { readText } from "../platform/files/read-text.js";
import { removeAtExit } from "../platform/files/replace-file.js";
import { jsonFile, parseObject } from "../platform/json.js";
import { openTrainer, type Trainer } from "./open-trainer.js";
import type { TrainingOptions } from "./training-options.js";

/** What a training gives: the folder of its files, its results, and the words for its model card. */
interface Trained<Result> {
  folder: string;
  result: Result;
  title: string;
  /** A hub model's name, or a folder. */
  base?: string;
  /** What the command printed. */
  summary: string;
}

const CAUTIONS = `Trained by Chartsift. It supports review by a clinician and does not replace it, and it may do worse on other notes.

A vocabulary or a model can give away the text that it learnt from. Guard this folder as you would that text, and train it again when a
patient must be erased. The licences of the base model and of the data apply to it.`;

/** A folder by its name alone, so that no record tells where it lay. */
export const shortName = (model: string): string => (existsSync(model) ? basename(resolve(model)) : model);

/** A README in the hub's form. */
function formatModelCard({ title, base, summary }: Trained<unknown>): string {
  const metadata = ["language: en", "library_name: transformers", "tags: [clinical, chartsift]"];
  if (base && !existsSync(base)) metadata.push(`base_model: ${JSON.stringify(base)}`);
  return `---\n${metadata.join("\n")}\n---\n\n# ${title}\n\n${summary.replace(/^(?=.)/gm, "    ")}\n\n${CAUTIONS}\n`;
}

const RECORD = "training.json";
const WORK = ".work";

export const CHECKPOINTS = "checkpoints-";

function checkFree(out: string, kind: string): void {
  const names = existsSync(out) ? readdirSync(out) : [];
  const isOwn = names.includes(RECORD)
    ? parseObject(readText(join(out, RECORD)))?.kind === kind
    : names.every((name) => name === WORK || name.startsWith(CHECKPOINTS));
  if (!isOwn) throw new RefusedError(`${out} holds something other than an earlier ${kind}. Name another \`out\`.`);
}

/** Trains in a private folder, and only then replaces any earlier model of the same kind in `out`. */
export async function writeModelFolder<Result extends object>(
  kind: "vocabulary" | "pre-trained model" | "encoder",
  options: TrainingOptions,
  train: (trainer: Trainer) => Promise<Trained<Result>>,
): Promise<Result> {
  const { out } = options;
  checkFree(out, kind);
  const work = join(out, WORK);
  rmSync(work, { recursive: true, force: true });
  makePrivateFolder(work);
  const spare = removeAtExit(work);
  try {
    const trained = await train(await openTrainer(work, options));
    const { folder, result } = trained;
    writePrivateFile(join(folder, "README.md"), formatModelCard(trained));
    writePrivateFile(join(folder, RECORD), jsonFile({ formatVersion: 1, kind, ...result }));
    for (const name of readdirSync(folder)) {
      rmSync(join(out, name), { recursive: true, force: true });
      renameSync(join(folder, name), join(out, name));
    }
    return result;
  } finally {
    rmSync(work, { recursive: true, force: true });
    spare();
    if (readdirSync(out).length === 0) rmdirSync(out);
  }
}

import type { Encoding, InputShape, Lesson } from "../engine/encoding.js";
import type { ModelInput } from "../models/onnx/open-session.js";
import { cached } from "../platform/cached.js";
import { openPrivateFile } from "../platform/files/private-file.js";
import { jsonLines } from "../platform/format-json.js";
import { RefusedError } from "../platform/refused-error.js";
import { sum } from "../platform/sum.js";

const INPUTS_CHECKED = 8;

/** Writes the trainer's examples as JSON Lines. `checks` are inputs on which to compare PyTorch and TypeScript. */
export async function writeExamples(path: string, lessons: readonly Lesson[], encoding: Encoding, shape: InputShape) {
  const labels = new Map<string, number>();
  const checks: ModelInput[] = [];
  let [examples, tokens] = [0, 0];
  const file = openPrivateFile(path);
  try {
    for (const lesson of lessons) {
      const own = await encoding.examples(lesson, shape, (name) => cached(labels, name, () => labels.size));
      file.write(jsonLines(own));
      examples += own.length;
      tokens += sum(own.flatMap(({ inputs }) => inputs.map(({ ids }) => ids.length)));
      checks.push(...own.slice(0, INPUTS_CHECKED - checks.length).map(({ inputs }) => inputs[0]));
    }
    file.commit();
  } finally {
    file.discard();
  }
  if (examples === 0 || lessons.every(({ rows }) => rows.length === 0)) {
    throw new RefusedError("The notes to train on have no labels to learn from.");
  }
  return { labels: [...labels.keys()], examples, tokens, checks };
}

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { readNotes } from "../../../../dist/input/open-input.js";
import { packagePath } from "../../../../dist/platform/paths.js";
import { startLibraryCall } from "../time-case.mjs";
import { drawNotes, drawPatients } from "./draw-notes.mjs";
import { inventTexts } from "./invent-texts.mjs";
import { writeGold } from "./write-gold.mjs";
import { writeNotes } from "./write-notes.mjs";

const RELEASES = {
  umls: { script: "generate-umls.mjs", concepts: 3_400_000 },
  names: { script: "generate-umls.mjs", concepts: 3_400_000, flags: ["--names-only"] },
  snomed: { script: "generate-snomed.mjs", concepts: 830_000 },
};

async function readTexts(path) {
  const texts = [];
  for await (const { text } of readNotes([path])) texts.push(text);
  return texts;
}

/** The benchmark's inputs. Each is made in `folder` when it is first asked for, and given as its path. */
export async function openInputs(folder, { notes, index }) {
  const texts = notes ? await readTexts(notes) : inventTexts(await readTexts(packagePath("examples/patients")));

  async function made(name, make) {
    const [path, draft] = [join(folder, name), join(folder, "unfinished", name)];
    if (existsSync(path)) return path;
    rmSync(draft, { recursive: true, force: true });
    mkdirSync(join(folder, "unfinished"), { recursive: true });
    await make(draft);
    renameSync(draft, path);
    return path;
  }
  const madeBy = (name, call) => made(name, async (path) => startLibraryCall(...(await call(path))).ended);
  const written = (name, rows, format = "jsonl") => made(`${name}.${format}`, (path) => writeNotes[format](path, rows));

  const inputs = {
    texts,
    made,
    madeBy,
    written,
    notes: (megabytes, format) => written(`notes-${megabytes}`, drawNotes(texts, megabytes), format),
    patients: (count, format) => written(`patients-${count}`, drawPatients(texts, count), format),
    gold: (megabytes, format) =>
      made(`gold-${megabytes}.${format}`, (path) => writeGold[format](path, [...drawNotes(texts, megabytes)])),
    corpus: (count) =>
      madeBy(`corpus-${count}`, async (corpus) => ["addToCorpus", [await inputs.patients(count)], { corpus, index }]),
    run: (count) =>
      madeBy(`run-${count}`, async (out) => [
        "screen",
        [await inputs.patients(count)],
        { out, index, protocol: "n2c2-2018" },
      ]),
    release: (kind, count) =>
      made(`${kind}-${count}`, (path) => {
        const { script, concepts, flags = [] } = RELEASES[kind];
        execFileSync(process.execPath, [
          packagePath("scripts/measure/releases", script),
          path,
          count / concepts,
          ...flags,
        ]);
      }),
    index: (count) =>
      madeBy(`index-${count}`, async (index) => ["loadOntology", [await inputs.release("umls", count)], { index }]),
  };
  return inputs;
}

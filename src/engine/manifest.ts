import { createHash } from "node:crypto";
import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync } from "node:fs";
import { join, resolve } from "node:path";
import type { IndexManifest } from "../indexing/manifest.js";
import type { Index } from "../indexing/open-index.js";
import type { LeftOut } from "../input/left-out.js";
import type { Note } from "../input/note.js";
import { type NoteOptions, readingOptions } from "../input/note-options.js";
import type { ConceptSet, Ontology } from "../ontology/ontology.js";
import { packagePath, packageVersion } from "../platform/paths.js";
import type { Reader, Run } from "./run.js";

const chunk = Buffer.allocUnsafe(2 ** 18);

/** A result file may be larger than memory. */
export function hashFile(path: string): string {
  const [hash, descriptor] = [createHash("sha256"), openSync(path, "r")];
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk))
      hash.update(chunk.subarray(0, size));
    return hash.digest("hex");
  } finally {
    closeSync(descriptor);
  }
}

/** A hash of the code and tables under these folders of the package. Unlike a version number, it misses no change. */
export function hashFiles(...folders: string[]): string {
  const hash = createHash("sha256");
  for (const folder of folders) {
    const names = readdirSync(packagePath(folder), { recursive: true, encoding: "utf8" });
    for (const name of names.filter((each) => /\.(js|tsv)$/.test(each)).sort()) {
      hash.update(readFileSync(packagePath(folder, name)));
    }
  }
  return hash.digest("hex");
}

function hashPrompts(): Record<string, string> {
  return Object.fromEntries(
    readdirSync(packagePath("prompts")).map((name) => [name, hashFile(packagePath("prompts", name))]),
  );
}

/** Who read the notes, for the top of a report. */
export function aboutReader({ reader, encoder, result }: Run<Reader>, knowledge?: string): Record<string, string> {
  return {
    Reader: reader,
    ...(knowledge && { Model: result().model?.name ?? "", Knowledge: knowledge }),
    ...(encoder && { Model: encoder.name }),
    ...(encoder?.answers && { "Can answer only": encoder.answers.join(", ") }),
  };
}

/** Where a run's notes are and how they were read, so that `train distill` can read them again. */
export function describeInput(input: readonly (string | Note)[], options: NoteOptions): object | undefined {
  if (!input.every((each): each is string => typeof each === "string" && existsSync(each))) return undefined;
  const paths = input.map((path) => resolve(path));
  return { paths, ...readingOptions(options), optOut: options.optOut && resolve(options.optOut) };
}

/** The list's ids stay out of it, as their patients asked. */
export function describeOptOut(optOut: string | undefined, leftOut: LeftOut): object | undefined {
  if (optOut === undefined || !leftOut.list) return undefined;
  const { entries, unmatched } = leftOut.list.account();
  return {
    hash: hashFile(optOut),
    patients: leftOut.counts().listed,
    entries,
    unmatchedLines: unmatched.map(({ line }) => line),
  };
}

/** What every job's manifest says of a finished run: versions, hashes and tokens, and no note text. */
export function describeRun(job: string, run: Run<Reader>, index: Index): object {
  const { model } = run.result();
  return {
    job,
    chartsift: packageVersion(),
    node: process.version,
    finished: new Date().toISOString(),
    reader: run.reader,
    index: index.manifest,
    model,
    encoder: run.encoder,
    prompts: model && hashPrompts(),
  };
}

/** The ids in each concept set, by the set's name. */
export type Expansions = Record<string, readonly string[]>;

const CONCEPTS_NAMED = 5;

export function expand(conceptSets: ReadonlyMap<string, ConceptSet>): Expansions {
  return Object.fromEntries(Array.from(conceptSets, ([name, set]) => [name, set.ids()]));
}

/** What the last run into a folder was made with, if its manifest can be read. */
export function earlierManifest(out: string): { conceptSets?: Expansions; index?: Partial<IndexManifest> } | undefined {
  try {
    return JSON.parse(readFileSync(join(out, "manifest.json"), "utf8"));
  } catch {
    return undefined;
  }
}

/** A line for each concept set that differs. A concept that only changed its id, by merging with a release's, is the same. */
export function describeChanges(before: Expansions, after: Expansions, ontology: Ontology): string[] {
  const currentId = (id: string): string => ontology.conceptById(id)?.id ?? id;
  const listed = (verb: string, ids: string[]): string[] => {
    const names = ids.slice(0, CONCEPTS_NAMED).map((id) => ontology.conceptById(id)?.name ?? id);
    return ids.length > 0
      ? [`${verb} ${ids.length} (${names.join(", ")}${ids.length > names.length ? ", ..." : ""})`]
      : [];
  };
  return Object.keys({ ...before, ...after }).flatMap((name) => {
    if (!Object.hasOwn(before, name)) return `concept set "${name}" is new`;
    if (!Object.hasOwn(after, name)) return `concept set "${name}" is gone`;
    const now = new Set(after[name]);
    const then = new Set(before[name].map((id) => (now.has(id) ? id : currentId(id))));
    const changes = [
      ...listed(
        "gained",
        after[name].filter((id) => !then.has(id)),
      ),
      ...listed(
        "lost",
        [...then].filter((id) => !now.has(id)),
      ),
    ];
    return changes.length > 0 ? `concept set "${name}" ${changes.join(" and ")}` : [];
  });
}

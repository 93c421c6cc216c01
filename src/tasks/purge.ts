import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { isCorpus } from "../engine/corpus/corpus-path.js";
import { erasePatients, openCorpus, withCorpus } from "../engine/corpus/open-corpus.js";
import { isLeftOver, isOfRun, type Purged, purgeRun, type ResultFiles } from "../engine/folder/purge-run.js";
import { withResultFolder } from "../engine/folder/result-folder.js";
import { openPurged } from "../engine/purged-patients.js";
import { addNew } from "../platform/collections.js";
import { RefusedError } from "../platform/errors.js";
import { loadResultFiles } from "./built-in-tasks.js";

export interface PurgeOptions {
  corpora?: readonly string[];
  /** The folders of runs and corpora, or folders that hold them at any depth. */
  runs?: readonly string[];
  /** Lets later exports bring these patients back. It restores nothing. */
  undo?: boolean;
  /** Called as each corpus or run is begun. */
  onProgress?: (done: number, total: number) => void;
}

export interface PurgeResult {
  places: (Purged & { folder: string })[];
  notFound: string[];
}

interface Place {
  folder: string;
  kind: "corpus" | "run";
}

/** Links are followed, and no folder is entered twice. */
function placesUnder(folder: string, tasks: ResultFiles[], seen = new Set<string>()): Place[] {
  if (seen.size === seen.add(realpathSync(folder)).size) return [];
  const entries = readdirSync(folder, { withFileTypes: true });
  const below = entries.filter(
    (entry) =>
      !isLeftOver(entry.name, tasks) &&
      (entry.isDirectory() || (entry.isSymbolicLink() && existsSync(join(folder, entry.name, "/")))),
  );
  return [
    ...(isCorpus(folder) ? [{ folder, kind: "corpus" } as const] : []),
    ...(entries.some(({ name }) => isOfRun(name, tasks)) ? [{ folder, kind: "run" } as const] : []),
    ...below.flatMap(({ name }) => placesUnder(join(folder, name), tasks, seen)),
  ];
}

function findPlaces({ corpora = [], runs = [] }: PurgeOptions, tasks: ResultFiles[]): Place[] {
  if (corpora.length + runs.length === 0) throw new RefusedError("Say where to purge, with `corpora`, `runs` or both.");
  const places = corpora.map((folder): Place => ({ folder, kind: "corpus" }));
  for (const folder of runs) {
    const found = placesUnder(folder, tasks);
    if (found.length === 0) throw new RefusedError(`${folder} holds no run. Nothing was purged.`);
    places.push(...found);
  }
  for (const { folder, kind } of places) if (kind === "corpus") openCorpus(folder, "change").close();
  const seen = new Set<string>();
  return places.filter(({ folder, kind }) => addNew(seen, `${kind} ${realpathSync(folder)}`));
}

function erase({ folder, kind }: Place, patients: ReadonlySet<string>, tasks: ResultFiles[]): Promise<Purged> {
  return kind === "corpus"
    ? withCorpus(folder, "change", (corpus) => ({ found: erasePatients(corpus, patients, true), deleted: [] }))
    : withResultFolder(folder, undefined, (results) => purgeRun(results, patients, { tasks, named: patients }));
}

/** Gives `work` the place's list of purged patients. */
function withPurged<Result>(
  { folder, kind }: Place,
  work: (purged: ReturnType<typeof openPurged>) => Result,
): Promise<Result> {
  return kind === "corpus"
    ? withCorpus(folder, "change", (corpus) => work(openPurged(corpus)))
    : withResultFolder(folder, undefined, async ({ ledger }) => work(ledger));
}

/** Erases patients from corpora and run folders, which then keep them out. Every folder is checked before any is changed. */
export async function purge(ids: readonly string[], options: PurgeOptions): Promise<PurgeResult> {
  const patients = new Set(ids.map((id) => id.trim()));
  if (patients.has("")) throw new RefusedError("A patient's id cannot be empty.");
  const tasks = await loadResultFiles();
  const all = findPlaces(options, tasks);
  const places: PurgeResult["places"] = [];
  const known = new Set<string>();
  for (const place of all) {
    options.onProgress?.(places.length, all.length);
    const earlier = await withPurged(place, ({ wasPurged, setPurged }) => {
      const purged = [...patients].filter(wasPurged);
      // Before the erasure, since a purge that is cut short and run again would find nobody to remember.
      setPurged(patients, !options.undo);
      return purged;
    });
    const purged = options.undo ? { found: earlier, deleted: [] } : await erase(place, patients, tasks);
    for (const id of [...earlier, ...purged.found]) known.add(id);
    places.push({ folder: place.folder, ...purged });
  }
  const notFound = [...patients].filter((id) => !known.has(id));
  // An id that was found nowhere may be mistyped, and must not keep a later patient out.
  for (const place of notFound.length > 0 ? all : [])
    await withPurged(place, ({ setPurged }) => setPurged(notFound, false));
  return { places, notFound };
}

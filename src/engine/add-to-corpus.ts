import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Index } from "../indexing/open-index.js";
import { openLeftOut } from "../input/left-out.js";
import { listNoteFiles } from "../input/list-note-files.js";
import type { NoteOptions } from "../input/note-options.js";
import { openInput } from "../input/open-input.js";
import { readPatients } from "../input/read-patients.js";
import type { Withdrawal } from "../input/withdrawn.js";
import { withChosenIndex } from "./choose-index.js";
import { createPatientWriter, type NoteCounts } from "./corpus/create-patient-writer.js";
import {
  addListedByOtherIds,
  type Corpus,
  countCorpus,
  erasePatients,
  type NoteRow,
  noteOfRow,
  storeOtherIds,
  withCorpus,
  writeMadeWith,
} from "./corpus/open-corpus.js";
import type { ScaleOptions } from "./map-work.js";
import { indexSetup } from "./open-worker.js";
import { openPurged } from "./purged-patients.js";
import { type StoredNote, tagAhead } from "./stored-tags.js";

export interface AddToCorpusOptions extends NoteOptions, ScaleOptions {
  /** The corpus's folder. */
  corpus: string;
  /** The index's folder. */
  index?: string;
  /** A table of extra context rules. */
  rules?: string;
  /** Drops the stored notes that the input no longer has, of the patients who are in it. */
  replace?: boolean;
  /** Called with the number of patients stored so far. Tagging comes after them all. */
  onStore?: (patients: number) => void;
  /** Called with the number of notes tagged so far. */
  onProgress?: (notes: number) => void;
}

export interface CorpusSummary extends NoteCounts {
  tagged: number;
  /** What the corpus now holds. */
  patients: number;
  notes: number;
}

const NOTES_PER_COMMIT = 10_000;

/** In one transaction, so that input which is refused half-way changes nothing. */
async function storeInput(corpus: Corpus, paths: readonly string[], given: AddToCorpusOptions): Promise<NoteCounts> {
  const writer = createPatientWriter(corpus, given.replace ?? false);
  const leftOut = await openLeftOut(given, openPurged(corpus).wasPurged);
  const options = { ...given, facts: given.facts ?? [], leftOut };
  const hasInput = paths.length + options.facts.length > 0;
  const holdsAnyone = corpus.prepare("SELECT 1 FROM patients").get() !== undefined;
  // A death or a record number seldom comes with a new note, and patients without one are not read below.
  const { people } =
    hasInput && holdsAnyone ? await openInput(paths, { ...options, onFailure() {}, onWarning: undefined }) : {};
  if (leftOut.list) {
    addListedByOtherIds(corpus, leftOut.list);
    await leftOut.erase((patients) => erasePatients(corpus, patients));
  }
  if (!hasInput) {
    leftOut.report();
    return writer.counts;
  }

  corpus.exec("PRAGMA secure_delete = ON; BEGIN");
  const forget = corpus.prepare("DELETE FROM failures WHERE path = ?");
  for (const { path } of listNoteFiles([...paths, ...options.facts])) forget.run(resolve(path));
  for (const [id, demographics] of people ?? []) writer.writeDemographics(id, demographics);
  const remember = corpus.prepare("INSERT INTO failures VALUES (?, ?, ?, ?, ?)");
  const otherIds = new Map<string, Set<string>>();
  const withdrawals: Withdrawal[] = [];
  const patients = readPatients(paths, {
    ...options,
    onFailure(failure) {
      remember.run(resolve(failure.file), failure.file, failure.line, failure.patient, failure.reason);
      options.onFailure?.(failure);
    },
    onOtherIds(patient, ids) {
      for (const id of ids)
        if (id !== patient) otherIds.set(patient, (otherIds.get(patient) ?? new Set<string>()).add(id));
    },
    onWithdrawal: (withdrawal) => withdrawals.push(withdrawal),
  });
  let stored = 0;
  for await (const patient of patients) {
    await setImmediate();
    options.signal?.throwIfAborted();
    // Withdrawals go first, since the export may hold a note's signed text beside its deleted draft.
    if (withdrawals.length > 0) writer.withdraw(withdrawals.splice(0));
    writer.write(patient);
    options.onStore?.(++stored);
  }
  writer.withdraw(withdrawals);
  storeOtherIds(corpus, otherIds);
  corpus.exec("COMMIT");
  // Their text would stay in the file's free pages, where no later erasure would look for it.
  if (writer.counts.removed > 0) corpus.exec("VACUUM");
  return writer.counts;
}

type KeyedNote = StoredNote & { key: number };

/** An undated note is left out: what its "last week" means depends on each run's "now". */
async function tagStale(corpus: Corpus, index: Index, options: AddToCorpusOptions): Promise<number> {
  const { stamp } = indexSetup(index, options);
  const stale = corpus.prepare<[string], number>(
    "SELECT key FROM notes WHERE date IS NOT NULL AND key NOT IN (SELECT note FROM tags WHERE stamp = ?) ORDER BY key",
  );
  const noteAt = corpus.prepare<[number], NoteRow>("SELECT * FROM notes WHERE key = ?");
  async function* notes(): AsyncGenerator<KeyedNote> {
    const keys = stale.pluck().all(stamp);
    options.onTotal?.({ notes: keys.length });
    for (const key of keys) yield { ...noteOfRow(noteAt.get(key) as NoteRow, ""), key };
  }
  const insert = corpus.prepare("INSERT OR REPLACE INTO tags VALUES (?, ?, ?)");
  let count = 0;
  corpus.exec("BEGIN");
  for await (const { key, packedTags } of tagAhead(notes(), index, options)) {
    insert.run(key, stamp, packedTags);
    if (++count % NOTES_PER_COMMIT === 0) corpus.exec("COMMIT; BEGIN");
  }
  corpus.exec("COMMIT");
  return count;
}

/** Stores new and changed notes, and tags every stored note that has no tags for this index, rules and release. */
export function addToCorpus(paths: readonly string[], options: AddToCorpusOptions): Promise<CorpusSummary> {
  return withChosenIndex([], options, (index) =>
    withCorpus(options.corpus, paths.length > 0 || options.facts ? "create" : "change", async (corpus) => {
      const counts = await storeInput(corpus, paths, options);
      writeMadeWith(corpus, index);
      const tagged = await tagStale(corpus, index, options);
      return { ...counts, tagged, ...countCorpus(corpus) };
    }),
  );
}

import { openLeftOut } from "../../input/left-out.js";
import type { Patient } from "../../input/note.js";
import type { InputOptions } from "../../input/note-options.js";
import { RefusedError } from "../../platform/errors.js";
import type { StoredNote } from "../stored-tags.js";
import {
  addListedByOtherIds,
  countCorpus,
  explainCorpusError,
  isCurrentFormat,
  type NoteRow,
  noteOfRow,
  openCorpus,
} from "./open-corpus.js";

type PatientRow = [key: number, id: string, demographics: string | null, facts: string | null];
type FailureRow = [file: string, line: number | null, patient: string | null, reason: string];

/** Streams a corpus's patients as `readPatients` gave them. Their notes carry the tags that bear this `stamp`. */
export async function* readCorpus(folder: string, stamp: string, options: InputOptions): AsyncGenerator<Patient> {
  const leftOut = options.leftOut ?? (await openLeftOut(options));
  const isWanted = (id: string) => options.patients?.has(id) !== false && !leftOut.has(id);
  const corpus = openCorpus(folder, "read");
  try {
    if (leftOut.list) addListedByOtherIds(corpus, leftOut.list);
    const failures = corpus.prepare<[], FailureRow>("SELECT file, line, patient, reason FROM failures").raw().all();
    for (const [file, line, patient, reason] of failures) {
      if (patient !== null && !isWanted(patient)) continue;
      options.onFailure?.({ file, line: line ?? undefined, patient: patient ?? undefined, reason });
    }
    const total = countCorpus(corpus);
    if (total.patients === 0 && failures.length === 0) throw new RefusedError(`The corpus in ${folder} is empty.`);
    options.onTotal?.(total);
    const notesOf = corpus.prepare<[string, number], NoteRow & { packed: Uint8Array | null }>(`
      SELECT notes.*, packed FROM notes LEFT JOIN tags ON note = key AND stamp = ? WHERE patient = ? ORDER BY date, key`);
    let stale = 0;
    for (const row of corpus.prepare<[], PatientRow>("SELECT * FROM patients ORDER BY key").raw().iterate()) {
      const [key, patient, demographics, facts] = row;
      if (!isWanted(patient)) continue;
      const rows = notesOf.all(stamp, key);
      stale += rows.filter(({ date, packed }) => date && !packed).length;
      yield {
        id: patient,
        notes: rows.map((note): StoredNote => ({ ...noteOfRow(note, patient), packedTags: note.packed ?? undefined })),
        demographics: demographics ? JSON.parse(demographics) : undefined,
        facts: facts ? JSON.parse(facts) : undefined,
      };
    }
    leftOut.report();
    if (leftOut.list?.account().unmatched.length && !isCurrentFormat(corpus))
      options.onWarning?.("this corpus holds no record numbers. If the opt-out list does, add the export again first");
    if (stale === 0) return;
    options.onWarning?.(
      `notes that had no tags for this index, rules and release, and were tagged afresh: ${stale}. "chartsift corpus add --corpus ${folder}" stores them.`,
    );
  } catch (error) {
    throw explainCorpusError(error, folder);
  } finally {
    corpus.close();
  }
}

import { hashOfId } from "../../input/cell-value.js";
import type { OptOut } from "../../input/read-opt-out.js";
import { deleteRows, type Erased } from "../../platform/files/erase-rows.js";
import { type Corpus, isCurrentFormat } from "./open-corpus.js";

/** Keeps hashes of the record numbers of those who are held. They outlast the patient, so that a list goes on working. */
export function storeOtherIds(corpus: Corpus, otherIds: ReadonlyMap<string, ReadonlySet<string>>): void {
  const insert = corpus.prepare("INSERT OR IGNORE INTO other_ids SELECT ?, ? FROM patients WHERE id = ?");
  for (const [patient, ids] of otherIds) for (const id of ids) insert.run(hashOfId(id), hashOfId(patient), patient);
}

/** Adds to the list the patients whose record numbers it has. */
export function addListedByOtherIds(corpus: Corpus, list: OptOut): void {
  if (!isCurrentFormat(corpus)) return;
  const holders = corpus.prepare<[string], string>("SELECT patient_hash FROM other_ids WHERE hash = ?").pluck();
  for (const key of list.keys()) for (const hash of holders.all(hashOfId(key))) list.link(hash, key);
}

/** Erases patients, and says whose there were. `always` is as for `eraseRows`. */
export function erasePatients(corpus: Corpus, patients: Erased, always = false): string[] {
  const found = corpus.transaction(() => deleteRows(corpus, { patients: "id", failures: "patient" }, patients))();
  if (always || found.length > 0) corpus.exec("VACUUM");
  return found;
}

import type { InputFailure, Patient } from "../input/note.js";
import type { NoteOptions } from "../input/note-options.js";
import { readPatients } from "../input/read-patients.js";
import { RefusedError } from "../platform/errors.js";
import { isCorpus } from "./corpus/corpus-path.js";

export interface PatientOptions extends NoteOptions {
  /** A corpus's folder, to read in place of notes. It may be given as the notes too. */
  corpus?: string;
}

/** The patients of files and folders, or of a corpus with the tags that bear `stamp`. */
export async function* openPatients(
  paths: readonly string[],
  stamp: string,
  options: PatientOptions & { onFailure(failure: InputFailure): void },
): AsyncGenerator<Patient> {
  const corpus = options.corpus ?? paths.find(isCorpus);
  if (corpus === undefined) return yield* readPatients(paths, options);
  const [other] = [...paths.filter((path) => path !== corpus), ...(options.facts ?? [])];
  if (other) throw new RefusedError(`A corpus is read alone. Add ${other} to it with "chartsift corpus add".`);
  yield* (await import("./corpus/read-corpus.js")).readCorpus(corpus, stamp, options);
}

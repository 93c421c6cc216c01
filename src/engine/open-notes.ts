import type { InputFailure, Note, Patient } from "../input/note.js";
import type { InputOptions, NoteOptions } from "../input/note-options.js";
import { readPatients } from "../input/read-patients.js";
import { RefusedError } from "../platform/errors.js";
import { isCorpus } from "./corpus/corpus-path.js";

/** Files and folders of notes, or the notes themselves with each patient's together and oldest first. */
export type NoteInput = readonly (string | Note)[];

/** `failures` fills as the notes are read. */
export function openNotes(input: NoteInput, options: InputOptions) {
  const failures: InputFailure[] = [];
  const onFailure = (failure: InputFailure): void => {
    failures.push(failure);
    options.onFailure?.(failure);
  };
  async function* read(): AsyncGenerator<Note> {
    const given = input
      .filter((each) => typeof each !== "string")
      .filter(({ patient }) => !options.leftOut?.has(patient));
    options.onTotal?.({ notes: given.length });
    yield* given;
    const paths = input.filter((each) => typeof each === "string");
    if (paths.length === 0) return;
    const onTotal: NoteOptions["onTotal"] = ({ notes }) => options.onTotal?.({ notes: given.length + notes });
    for await (const { notes } of readPatients(paths, { ...options, onFailure, onTotal })) yield* notes;
  }
  return { notes: read(), failures };
}

export interface PatientOptions extends NoteOptions {
  /** A corpus's folder, to read in place of notes. It may be given as the notes too. */
  corpus?: string;
}

/** The patients of files and folders, or of a corpus with the tags that bear the stamp, which only a corpus needs. */
export async function* openPatients(
  paths: readonly string[],
  tags: { stamp: string },
  options: PatientOptions,
): AsyncGenerator<Patient> {
  const corpus = options.corpus ?? paths.find(isCorpus);
  if (corpus === undefined) return yield* readPatients(paths, options);
  const [other] = [...paths.filter((path) => path !== corpus), ...(options.facts ?? [])];
  if (other) throw new RefusedError(`A corpus is read alone. Add ${other} to it with "chartsift corpus add".`);
  yield* (await import("./corpus/read-corpus.js")).readCorpus(corpus, tags.stamp, options);
}

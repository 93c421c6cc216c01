import { setImmediate } from "node:timers/promises";
import { type NoteInput, openNotes } from "../engine/open-notes.js";
import type { NoteOptions } from "../input/note-options.js";
import { RefusedError } from "../platform/errors.js";
import type { TrainingOptions } from "./training-options.js";

const PATIENTS_FOR_EACH_HELD_OUT = 10;
const MOST_HELD_OUT_CHARACTERS = 10_000_000;

/** Streams notes into `learn`, but returns the texts of every tenth patient, until there are enough to measure by. */
export async function learnFromNotes(
  input: NoteInput,
  learn: (text: string, patient: number) => void,
  options: TrainingOptions & NoteOptions,
): Promise<{ learnt: number; heldOut: string[] }> {
  const heldOut: string[] = [];
  let [read, patients, characters, isAside] = [0, 0, 0, false];
  let last: string | undefined;
  let total: number | undefined;
  for await (const { patient, text } of openNotes(input, { ...options, onTotal: ({ notes }) => (total = notes) })
    .notes) {
    if (patient !== last) {
      isAside = patients++ % PATIENTS_FOR_EACH_HELD_OUT === 1 && characters < MOST_HELD_OUT_CHARACTERS;
      last = patient;
    }
    if (isAside) {
      heldOut.push(text);
      characters += text.length;
    } else learn(text, patients);
    options.onStep?.("Reading notes", ++read, total);
    // Files may be read without ever returning to the event loop, where Ctrl-C is heard.
    if (read % 64 === 0) await setImmediate();
    options.signal?.throwIfAborted();
  }
  if (characters === 0) throw new RefusedError("Training needs the notes of two patients or more, to hold some out.");
  return { learnt: read - heldOut.length, heldOut };
}

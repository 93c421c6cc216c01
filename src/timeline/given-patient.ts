import type { Note, Patient } from "../input/note.js";
import { RefusedError } from "../platform/errors.js";
import { dayFromIso, isoFromDay } from "../text/day.js";

/** A patient as a caller writes one. The notes may come in any order. */
export interface GivenPatient extends Omit<Patient, "notes"> {
  notes?: readonly Omit<Note, "patient">[];
}

/** Whether it is a day of the calendar, written YYYY-MM-DD. */
export function isIsoDate(date: unknown): boolean {
  const day = typeof date === "string" ? dayFromIso(date) : Number.NaN;
  return Number.isInteger(day) && isoFromDay(day) === date;
}

/** Checks a caller's patient, and puts the notes oldest first. */
export function checkPatient(given: GivenPatient): Patient {
  if (typeof given?.id !== "string") throw new RefusedError("patient.id must be a string.");
  if (given.notes !== undefined && !Array.isArray(given.notes)) throw new RefusedError("patient.notes must be a list.");
  const notes = (given.notes ?? []).map((note, at): Note => {
    const refusal = (fault: string) => new RefusedError(`patient.notes[${at}].${fault}.`);
    if (typeof note?.text !== "string") throw refusal("text must be a string");
    if (typeof note.id !== "string") throw refusal("id must be a string");
    const date = note.date ?? undefined;
    if (date !== undefined && !isIsoDate(date)) throw refusal("date must be a date, written YYYY-MM-DD");
    return { ...note, date, patient: given.id };
  });
  return { ...given, notes: notes.sort((a, b) => (a.date ?? "").localeCompare(b.date ?? "")) };
}

import type { Note } from "../../input/note.js";
import { append } from "../../platform/collections.js";
import type { Span } from "../../text/span.js";
import { type EndStatus, standingNote } from "../../timeline/drug-status.js";
import { type DrugValue, drugKey, type ExtractedDrug, type ExtractedNote } from "./describe-reading.js";

export interface QuotedValue extends DrugValue {
  text: string;
}

/** All that a patient's notes say of one drug. */
export interface Medication
  extends Pick<ExtractedDrug, "concept" | "ingredients">,
    Pick<EndStatus, "status" | "basis"> {
  patient: string;
  /** As last written. */
  name: string;
  /** The note whose status at its end still stands. */
  statusNote: Note;
  /** From the last mention that has one, which is in `signatureNote`. */
  signature: QuotedValue[];
  signatureNote?: Note;
  /** From every mention. */
  reasons: Set<string>;
  harms: Set<string>;
  mentions: number;
}

/** A passing "IV" or "10-day course" does not replace a signature that says how much and how often. */
const doses = (signature: QuotedValue[]): boolean =>
  signature.some(({ type }) => type === "Strength" || type === "Dosage" || type === "Frequency");

/** One patient's drugs, in the order first mentioned. The notes must come oldest first. */
export function listMedications(notes: readonly ExtractedNote[]): Medication[] {
  const medications = new Map<string, Medication>();
  const statuses = new Map<Medication, (EndStatus & { statusNote: Note })[]>();
  for (const { note, drugs } of notes) {
    const quote = ({ start, end }: Span) => note.text.slice(start, end).replace(/\s+/g, " ");
    for (const drug of drugs) {
      const { concept, ingredients, atEnd, values } = drug;
      if (!atEnd) continue;
      const { status, basis } = atEnd;
      const name = quote(drug);
      const key = drugKey(drug, note.text);
      const medication: Medication = medications.get(key) ?? {
        patient: note.patient,
        concept,
        ingredients,
        name,
        status,
        basis,
        statusNote: note,
        signature: [],
        reasons: new Set(),
        harms: new Set(),
        mentions: 0,
      };
      medications.set(key, medication);
      medication.name = name;
      medication.mentions++;
      append(statuses, medication, { status, basis, statusNote: note });
      const signature: QuotedValue[] = [];
      for (const value of values) {
        if (value.type === "Reason") medication.reasons.add(quote(value).toLowerCase());
        else if (value.type === "ADE") medication.harms.add(quote(value).toLowerCase());
        else signature.push({ ...value, text: quote(value) });
      }
      if (doses(signature) || (signature.length > 0 && !doses(medication.signature)))
        [medication.signature, medication.signatureNote] = [signature, note];
    }
  }
  return [...statuses].map(([medication, stated]) => ({ ...medication, ...standingNote(stated, (status) => status) }));
}

import type { Columns } from "../../../platform/tables/format-csv.js";
import type { Medication } from "../list-medications.js";
import { RELATION_TYPES, type RelationType } from "../relation.js";

/** A medication's values of one type. The steps of a taper stay in order. */
export function valuesOf({ signature, reasons, harms }: Medication, type: RelationType): string {
  if (type === "Reason" || type === "ADE") return [...(type === "ADE" ? harms : reasons)].join("; ");
  return signature.flatMap((value) => (value.type === type ? value.text : [])).join("; ");
}

export const MEDICATION_COLUMNS: Columns<Medication> = {
  patient: ({ patient }) => patient,
  drug: ({ name }) => name,
  concept: ({ concept }) => concept?.id,
  ingredients: ({ ingredients }) => ingredients.map(({ name }) => name).join(" + "),
  status: ({ status }) => status,
  ...Object.fromEntries(
    RELATION_TYPES.map((type) => [type.toLowerCase(), (medication: Medication) => valuesOf(medication, type)]),
  ),
  mentions: ({ mentions }) => mentions,
  status_note: ({ statusNote }) => statusNote.id,
  status_date: ({ statusNote }) => statusNote.date,
  signature_note: ({ signatureNote }) => signatureNote?.id,
  signature_date: ({ signatureNote }) => signatureNote?.date,
};

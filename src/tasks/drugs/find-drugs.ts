import { z } from "zod";
import type { Index } from "../../indexing/open-index.js";
import { checkArgument, checkPatient, INDEX, type PatientInput } from "../../input/check-argument.js";
import type { Ontology } from "../../ontology/ontology.js";
import { cached } from "../../platform/collections.js";
import type { EndStatus } from "../../timeline/drug-status.js";
import { describeReading } from "./describe-reading.js";
import { listMedications, type Medication, type QuotedValue } from "./list-medications.js";
import { createRulesReader } from "./rules/create-rules-reader.js";

/** All that a patient's notes say of one drug. */
export interface FoundDrug extends EndStatus {
  /** The concept's name, or else the drug as it was last written. */
  name: string;
  /** Null for a drug that the index lacks. */
  concept: string | null;
  ingredients: string[];
  /** The id of the note that gives the status. */
  statusNote: string;
  /** From the last mention that has one. Offsets are UTF-16. */
  signature: (Pick<QuotedValue, "type" | "text" | "start" | "end" | "normalised"> & { note: string })[];
  reasons: string[];
  harms: string[];
}

function describeDrug(medication: Medication): FoundDrug {
  const { concept, name, status, basis, signature, signatureNote } = medication;
  const note = signatureNote?.id ?? "";
  return {
    name: concept?.name ?? name,
    concept: concept?.id ?? null,
    ingredients: medication.ingredients.map((ingredient) => ingredient.name),
    status,
    basis,
    statusNote: medication.statusNote.id,
    signature: signature.map(({ type, text, start, end, normalised }) => ({
      type,
      text,
      note,
      start,
      end,
      normalised,
    })),
    reasons: [...medication.reasons],
    harms: [...medication.harms],
  };
}

const readers = new WeakMap<Ontology, ReturnType<typeof createRulesReader>>();

/** The drugs in one patient's notes, by the rules, in the order first mentioned. */
export async function findDrugs(patient: PatientInput, options: { index: Index }): Promise<FoundDrug[]> {
  checkArgument(z.object({ index: INDEX }), options, "options");
  const { mapper, ontology } = options.index;
  const read = cached(readers, ontology, () => createRulesReader(ontology));
  const notes = checkPatient(patient).notes.map((note) => {
    const tagged = mapper.tag(note);
    return describeReading(read(tagged), tagged, ontology);
  });
  return listMedications(notes).map(describeDrug);
}

import { sha256 } from "../../../platform/sha256.js";
import type { DrugStatus } from "../../../timeline/drug-status.js";
import type { Medication, QuotedValue } from "../list-medications.js";
import type { Normalised } from "../normalise-value.js";
import type { SignatureType } from "../relation.js";

const STATUSES: Partial<Record<DrugStatus, string>> = {
  active: "active",
  stopped: "stopped",
  planned: "intended",
  "not taken": "not-taken",
  unknown: "unknown",
};

const SYSTEMS: Record<string, string | undefined> = {
  RXNORM: "http://www.nlm.nih.gov/research/umls/rxnorm",
  SNOMED: "http://snomed.info/sct",
  UMLS: "http://www.nlm.nih.gov/research/umls",
  MESH: "https://www.nlm.nih.gov/mesh",
  ATC: "http://www.whocc.no/atc",
};

const UCUM = "http://unitsofmeasure.org";
const FHIR_ID = /^[A-Za-z0-9.-]{1,64}$/;

/** FHIR forbids empty lists. */
const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

/** A FHIR R4 MedicationStatement, or undefined for an allergy, which says nothing of taking the drug. */
export function medicationStatement(medication: Medication): object | undefined {
  const { patient, name, concept, statusNote, signature, reasons, harms } = medication;
  const status = STATUSES[medication.basis];
  if (!status) return undefined;
  const coding = (concept?.codes ?? []).flatMap((id) => {
    const [source, code] = id.split(":");
    return SYSTEMS[source] ? { system: SYSTEMS[source], code } : [];
  });
  return {
    resourceType: "MedicationStatement",
    id: sha256(JSON.stringify([patient, concept?.id ?? name.toLowerCase()])),
    status,
    medicationCodeableConcept: { coding: unlessEmpty(coding), text: name },
    subject: FHIR_ID.test(patient) ? { reference: `Patient/${patient}` } : { identifier: { value: patient } },
    dateAsserted: statusNote.date,
    derivedFrom: [{ identifier: { value: statusNote.id } }],
    reasonCode: unlessEmpty([...reasons].map((text) => ({ text }))),
    note: unlessEmpty([...harms].map((harm) => ({ text: `Adverse event: ${harm}` }))),
    dosage: signature.length > 0 ? [dosageOf(signature)] : undefined,
  };
}

function dosageOf(signature: QuotedValue[]): object {
  const text = signature.map((value) => value.text).join(" ");
  const ofType = (type: SignatureType) => signature.filter((value) => value.type === type);
  // Which step of a taper goes with which is clear only from the words.
  if ((["Strength", "Dosage", "Frequency", "Duration"] as const).some((type) => ofType(type).length > 1))
    return { text };
  const [schedule, duration, route] = (["Frequency", "Duration", "Route"] as const).map((type) => ofType(type)[0]);
  const { amount, amountMax, unit } = (ofType("Dosage")[0] ?? ofType("Strength")[0])?.normalised ?? {};
  // A rate or a concentration is no single dose, and nor is a strength that lost its unit.
  const isDose = amount !== undefined && (unit ? !/[/%]/.test(unit) : ofType("Dosage").length > 0);
  const quantity = (value: number) => ({ value, ...(unit && { unit, system: UCUM, code: unit }) });
  const { days, daysMax } = duration?.normalised ?? {};
  const repeat = {
    ...(days && !daysMax && { boundsDuration: { value: days, unit: "d", system: UCUM, code: "d" } }),
    ...repeatOf(schedule?.normalised),
  };
  return {
    text,
    timing: Object.keys(repeat).length > 0 ? { repeat } : undefined,
    asNeededBoolean: schedule?.normalised?.asNeeded,
    route: route && { text: route.normalised?.name ?? route.text },
    doseAndRate: isDose
      ? [
          amountMax
            ? { doseRange: { low: quantity(amount), high: quantity(amountMax) } }
            : { doseQuantity: quantity(amount) },
        ]
      : undefined,
  };
}

/** The shortest period in which the doses come to a whole number. */
function repeatOf({ timesPerDay, timesPerDayMax }: Normalised = {}): object | undefined {
  if (!timesPerDay) return undefined;
  const isWhole = (times: number) => Math.abs(times - Math.round(times)) < 1e-3;
  const fits = (days: number) => isWhole(timesPerDay * days) && isWhole((timesPerDayMax ?? 0) * days);
  const period = [1, Math.round(1 / timesPerDay), 7].find((days) => days > 0 && fits(days));
  if (!period) return undefined;
  const frequencyMax = timesPerDayMax && Math.round(timesPerDayMax * period);
  return { frequency: Math.round(timesPerDay * period), frequencyMax, period, periodUnit: "d" };
}

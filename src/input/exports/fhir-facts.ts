import { present, rangeOf } from "../cell-value.js";
import { dateBounds } from "../dates/read-note-date.js";
import { listAt, textAt, valueAt } from "../formats/fhir-resources.js";
import type { Fact, FactKind, FactResult, RowPlace } from "../note.js";
import { RowFault } from "../rows/read-rows.js";
import { readStatus } from "../withdrawn.js";

export type Naming = Pick<Fact, "codes" | "names">;

interface ResourceShape {
  kind: FactKind;
  /** Paths, of which the first that is filled counts. */
  date: string;
  onset?: string;
  end?: string;
}

const MEDICATION: ResourceShape = {
  kind: "medication",
  date: "effectiveDateTime effectivePeriod.start authoredOn dateAsserted",
  end: "effectivePeriod.end",
};
const PERFORMED = "performedDateTime performedPeriod.start occurrenceDateTime occurrencePeriod.start";
const SHAPES = new Map<string, ResourceShape>([
  ["Observation", { kind: "result", date: "effectiveDateTime effectivePeriod.start effectiveInstant issued" }],
  [
    "Condition",
    {
      kind: "condition",
      date: "recordedDate assertedDate onsetDateTime onsetPeriod.start",
      onset: "onsetDateTime onsetPeriod.start",
      end: "abatementDateTime abatementPeriod.end",
    },
  ],
  ["MedicationRequest", MEDICATION],
  ["MedicationStatement", MEDICATION],
  ["AllergyIntolerance", { kind: "allergy", date: "recordedDate assertedDate onsetDateTime" }],
  ["Procedure", { kind: "procedure", date: PERFORMED, onset: PERFORMED }],
]);

export const FHIR_FACT_TYPES = [...SHAPES.keys()];

export function namingOf(concept: unknown): Naming {
  const codings = listAt(concept, "coding");
  const codeOf = (coding: unknown) =>
    textAt(coding, "code") && present(textAt(coding, "system"), textAt(coding, "code")).join("|");
  return {
    codes: present(...codings.map(codeOf)),
    // A coding's display is the more exact: it has a test's specimen.
    names: present(...codings.map((coding) => textAt(coding, "display")), textAt(concept, "text")),
  };
}

function dateAt(resource: unknown, paths = "") {
  for (const path of paths.split(" ")) {
    const written = textAt(resource, ...path.split("."));
    if (written === undefined) continue;
    const bounds = dateBounds(written);
    if (!bounds) throw new RowFault(`${path} is no FHIR date`);
    return bounds;
  }
  return undefined;
}

/** A status is a bare code in some resources and releases, and a coded concept in others. */
const codeAt = (resource: unknown, field: string) =>
  textAt(resource, field) ?? textAt(resource, field, "coding", 0, "code") ?? textAt(resource, field, "text");

function statusOf(resource: unknown, kind: FactKind) {
  const [state, clinical, verified, intent] = ["status", "clinicalStatus", "verificationStatus", "intent"].map(
    (field) => readStatus(codeAt(resource, field), kind),
  );
  if (state === "void") return state;
  if (verified && verified !== "active") return verified;
  if (valueAt(resource, "doNotPerform") === true || textAt(resource, "taken") === "n") return "refuted";
  return intent === "planned" ? intent : (clinical ?? state);
}

function resultOf(part: unknown): FactResult {
  const quantity = valueAt(part, "valueQuantity");
  const limits = (range: unknown) => rangeOf(valueAt(range, "low", "value"), valueAt(range, "high", "value"));
  const number = valueAt(quantity, "value") ?? valueAt(part, "valueInteger");
  const answer = valueAt(part, "valueBoolean");
  const ranges = listAt(part, "referenceRange");
  // Several ranges are for different kinds of patient, or for treatment.
  const range = ranges.length === 1 ? ranges[0] : undefined;
  const value =
    number === undefined
      ? (namingOf(valueAt(part, "valueCodeableConcept")).names[0] ??
        textAt(part, "valueString") ??
        limits(valueAt(part, "valueRange")))
      : `${textAt(quantity, "comparator") ?? ""}${number}`;
  const unitOf = (amount: unknown) => textAt(amount, "code") ?? textAt(amount, "unit");
  return {
    value: typeof answer === "boolean" ? (answer ? "positive" : "negative") : value,
    unit: unitOf(quantity ?? valueAt(part, "valueRange", "low")),
    range: limits(range) ?? textAt(range, "text"),
  };
}

function drugOf(resource: unknown, medications: ReadonlyMap<string, Naming>): Naming {
  const concept = valueAt(resource, "medicationCodeableConcept") ?? valueAt(resource, "medication", "concept");
  if (concept) return namingOf(concept);
  const link = valueAt(resource, "medicationReference") ?? valueAt(resource, "medication", "reference");
  const id = textAt(link, "reference")?.replace(/^#|^urn:uuid:|^.*Medication\/|\/_history.*/g, "") ?? "";
  const contained = listAt(resource, "contained").find((other) => textAt(other, "id") === id);
  const { codes = [], names = [] } = contained ? namingOf(valueAt(contained, "code")) : (medications.get(id) ?? {});
  return { codes, names: present(...names, textAt(link, "display")) };
}

/** `medications` names the Medication resources by their ids. An Observation gives a fact for each component. */
export function fhirFacts(resource: unknown, place: RowPlace, medications: ReadonlyMap<string, Naming>): Fact[] {
  const type = textAt(resource, "resourceType") ?? "";
  const shape = SHAPES.get(type);
  if (!shape) return [];
  const { kind } = shape;
  const when = dateAt(resource, shape.date);
  const date = when?.earliest === when?.latest ? when?.earliest : undefined;
  const row = {
    ...place,
    kind,
    resource: present(type, textAt(resource, "id")).join("/"),
    status: statusOf(resource, kind),
    date,
    onset: dateAt(resource, shape.onset) ?? (date ? undefined : when),
    end: dateAt(resource, shape.end)?.latest,
  };
  if (kind === "medication") return [{ ...row, ...drugOf(resource, medications) }];
  if (kind !== "result") return [{ ...row, ...namingOf(valueAt(resource, "code")) }];
  const parts = [resource, ...listAt(resource, "component")].map((part) => ({
    ...row,
    ...namingOf(valueAt(part, "code")),
    ...resultOf(part),
  }));
  return parts.length > 1 && parts[0].value === undefined ? parts.slice(1) : parts;
}

import { expect, test } from "vitest";
import { listMedications } from "../../../../src/tasks/drugs/list-medications.js";
import { medicationStatement } from "../../../../src/tasks/drugs/results/medication-statement.js";
import { extractText } from "../extract-text.js";

function statementOf(text, note) {
  const [medication] = listMedications([extractText(text, note)]);
  return JSON.parse(JSON.stringify(medicationStatement(medication) ?? null));
}

const ucum = (value, unit) => ({ value, unit, system: "http://unitsofmeasure.org", code: unit });

test("states a prescription with its structured dosage", () => {
  expect(statementOf("Tylenol 650 mg p.o. q4-6h prn for 5 days for fever.", { date: "2091-03-14" })).toEqual({
    resourceType: "MedicationStatement",
    id: expect.stringMatching(/^[0-9a-f]{64}$/),
    status: "active",
    medicationCodeableConcept: { text: "Tylenol" },
    subject: { reference: "Patient/1" },
    dateAsserted: "2091-03-14",
    derivedFrom: [{ identifier: { value: "1" } }],
    reasonCode: [{ text: "fever" }],
    dosage: [
      {
        text: "650 mg p.o. q4-6h prn for 5 days",
        timing: { repeat: { boundsDuration: ucum(5, "d"), frequency: 4, frequencyMax: 6, period: 1, periodUnit: "d" } },
        asNeededBoolean: true,
        route: { text: "oral" },
        doseAndRate: [{ doseQuantity: ucum(650, "mg") }],
      },
    ],
  });
});

test.each([
  ["every other day", 1, 2],
  ["three times a week", 3, 7],
])("times %s", (schedule, frequency, period) => {
  expect(statementOf(`Lasix ${schedule}`).dosage[0].timing.repeat).toEqual({ frequency, period, periodUnit: "d" });
});

test.each(["Prednisone 40 mg daily, then 20 mg daily", "Keppra 1000 mg/day", "Percocet 5/325 mg"])(
  "gives %s only as text",
  (text) => expect(Object.keys(statementOf(text).dosage[0])).toEqual(["text"]),
);

test("says nothing of an allergy, and keeps an odd patient id out of the reference", () => {
  expect(statementOf("ALLERGIES: penicillin")).toBeNull();
  expect(statementOf("Lasix was stopped.", { patient: "../a b" })).toMatchObject({
    status: "stopped",
    subject: { identifier: { value: "../a b" } },
  });
});

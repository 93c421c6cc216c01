import { expect, test } from "vitest";
import { listMedications } from "../../../src/tasks/drugs/list-medications.js";
import { extractText } from "./extract-text.js";

test.each([
  ["Lasix 40 mg", { amount: 40, unit: "mg" }],
  ["Lasix twenty to forty milligrams", { amount: 20, amountMax: 40, unit: "mg" }],
  ["Lasix 20-40 mg", { amount: 20, amountMax: 40, unit: "mg" }],
  ["Percocet 5-325 mg", { components: [5, 325], unit: "mg" }],
  ["Zestoretic 20-25 mg", { components: [20, 25], unit: "mg" }],
  ["amoxicillin 250 mg/5 mL", { amount: 250, unit: "mg/5mL" }],
  ["Keppra 20 mg/kg per day", { amount: 20, unit: "mg/kg/d" }],
  ["heparin 5,000 units", { amount: 5000, unit: "U" }],
  ["Lasix 1-1/2 tabs", { amount: 1.5 }],
  ["Lasix one and a half tabs", { amount: 1.5 }],
  ["Lasix one-half to one tab", { amount: 0.5, amountMax: 1 }],
  ["Lasix Two (2) tabs", { amount: 2 }],
  ["insulin sliding scale", undefined],
  ["Lasix t.i.d.", { timesPerDay: 3 }],
  ["Lasix BID (2 times a day)", { timesPerDay: 2 }],
  ["Tylenol q.4-6h. p.r.n.", { timesPerDay: 4, timesPerDayMax: 6, asNeeded: true }],
  ["Tylenol up to four times daily", { timesPerDayMax: 4 }],
  ["Lasix every other day", { timesPerDay: 0.5 }],
  ["Fosamax once a week", { timesPerDay: 0.142857 }],
  ["Lasix every Monday, Wednesday and Friday", { timesPerDay: 0.428571 }],
  ["Lasix at 8 a.m. daily", { timesPerDay: 1 }],
  ["Reglan q.a.c. and h.s.", { timesPerDay: 4 }],
  ["Reglan q.i.d. before meals and at bedtime", { timesPerDay: 4 }],
  ["Keflex for two weeks", { days: 14 }],
  ["Keflex for a week", { days: 7 }],
  ["Keflex x 7-10 days", { days: 7, daysMax: 10 }],
  ["Keflex for a few days", undefined],
  ["Keflex by mouth", { name: "oral" }],
  ["Keflex caps", { name: "capsule" }],
])("normalises %s", (text, expected) => {
  expect(extractText(text).drugs[0].values[0].normalised).toEqual(expected);
});

test("a drug carries its concept and its ingredients, in the order of their strengths", () => {
  const drugs = extractText("Lortab 5/500, Lipitor, antibiotics, oral prednisone and Zorbex 5 mg daily").drugs;
  expect(drugs.map(({ concept, ingredients }) => [concept?.name, ...ingredients.map(({ name }) => name)])).toEqual([
    ["hydrocodone/acetaminophen", "hydrocodone", "acetaminophen"],
    ["atorvastatin", "atorvastatin"],
    ["antibiotic"],
    ["prednisone", "prednisone"],
    [undefined],
  ]);
});

test("the medication table has a row a drug, with the latest status and signature and every reason and harm", () => {
  const medications = listMedications([
    extractText("Start Zestril 10 mg daily for hypertension. Lasix 20 mg daily. Her mother takes warfarin.", {
      id: "a",
    }),
    extractText("Lisinopril was stopped due to cough. Increase Lasix to 40 mg. IV Lasix.\nALLERGIES: codeine", {
      id: "b",
    }),
  ]);
  const rows = medications.map(({ name, status, signature, signatureNote, reasons, harms }) =>
    [name, status, signature.map(({ text }) => text), signatureNote?.id, ...reasons, ...harms].join("|"),
  );
  expect(rows).toEqual([
    "Lisinopril|discontinued|10 mg,daily|a|hypertension|cough",
    "Lasix|active|40 mg|b",
    "codeine|neither||",
  ]);
});

import { describe, expect, it } from "vitest";
import { readPatients } from "../../../../src/input/read-patients.js";
import { openChart } from "../../../../src/tasks/screening/chart.js";
import { createFactTally, describeUnread } from "../../../../src/tasks/screening/facts/create-fact-tally.js";
import { screenPatient } from "../../../../src/tasks/screening/screen-patient.js";
import { wholeRecord } from "../../../../src/tasks/screening/select-sentences.js";
import { index } from "../../../mapper/tag-text.js";
import { collect, writeFiles } from "../../../write-files.js";
import { oneCriterion } from "../protocols.js";

const optionsFor = (rule) => ({
  protocol: oneCriterion(`rule: { ${rule} }`),
  mapper: index.mapper,
  reader: "rules",
  asOf: "2026-06-01",
  asOfIsDefault: false,
});

const patientsOf = (files, options = {}) => collect(readPatients([], { facts: [writeFiles(files)()], ...options }));

async function verdictOf(files, rule) {
  const [patient] = await patientsOf(files);
  return (await screenPatient(patient, optionsFor(rule))).verdicts[0];
}

const labs = (...rows) => ({
  "labs.csv": `patient,date,name,value,unit,range\n${rows.map((row) => `p,${row}\n`).join("")}`,
});
const fhir = (...resources) => ({
  "export.ndjson": resources
    .map((fields) => JSON.stringify({ subject: { reference: "Patient/p" }, ...fields }))
    .join("\n"),
});
const named = (text) => ({ text });
const coded = (code) => ({ coding: [{ code }] });
const CREATININE = "measurement: creatinine, max: 1.5, unit: mg/dL";

describe("a plain table", () => {
  it.each([
    ["not met", CREATININE, ["2026-05-01,Creatinine,1.8,mg/dL,", "2026-01-01,Creatinine,1.0,mg/dL,"]],
    ["met", CREATININE, ["2026-05-01,Creatinine,1.0,mg/dL,", "2026-07-01,Creatinine,1.8,mg/dL,"]],
    ["not met", CREATININE, ["2026-05-01,Creatinine [Moles/volume] in Serum or Plasma,168,umol/L,"]],
    ["unknown", CREATININE, ["2026-05-01,Creatinine [Mass/volume] in Urine,20,mg/dL,"]],
    ["unknown", CREATININE, ['2026-05-01,"Creatinine, dialysate",9,mg/dL,']],
    ["unknown", CREATININE, ["2026-01-01,Creatinine,1.8,mg/dL,", "2026-05-01,Creatinine,9,furlongs,"]],
    ["not met", "measurement: ALT, max: 2.5, unit: ULN", ["2026-05-01,ALT (SGPT),80,U/L,7-30"]],
    ["met", "measurement: platelet count, min: 100, unit: K/uL", ["2026-05-01,Platelets,150,10*3/uL,"]],
    [
      "met",
      "measurement: hemoglobin A1c, min: 7, unit: '%'",
      ["2026-05-01,Hemoglobin A1c/Hemoglobin.total in Blood,7.2,%,"],
    ],
    ["met", "measurement: estimated glomerular filtration rate, min: 45", ["2026-05-01,EGFR,>60,mL/min/{1.73_m2},"]],
    ["met", "measurement: systolic blood pressure, above: 140", ["2026-05-01,BP,152/88,mmHg,"]],
    ["met", "measurement: NYHA class, min: III", ["2026-05-01,NYHA class,III,,"]],
    [
      "met",
      "measurement: absolute neutrophil count, min: 1.5, unit: K/uL",
      ["2026-05-01,Neutrophils [#/volume] in Blood,2.1,10*3/uL,"],
    ],
    ...["1 200,5", "1.200,5", "1.2005E+03", "1,200.5"].map((value) => [
      "met",
      "measurement: ALT, min: 1200.4, max: 1200.6",
      [`2026-05-01,ALT,"${value}",U/L,`],
    ]),
    ["met", CREATININE, ['2026-05-01,Creatinine,"1,125",mg/dL,']],
    ["unknown", "measurement: ALT, max: 100", ['2026-05-01,ALT,"5,125",U/L,']],
    ["unknown", "measurement: platelet count, min: 100, unit: K/uL", ["2026-05-01,Platelets,1.250,K/uL,"]],
    ["met", "result: EGFR", ["2026-05-01,EGFR,Detected,,"]],
    [
      "not met",
      "result: hepatitis B surface antigen",
      ["2026-05-01,Hepatitis B virus surface Ag [Presence] in Serum,Non-reactive,,"],
    ],
    ["met", "measurement: body mass index, min: 30", ["2026-05-01,Weight,220,[lb_av],", "2026-04-01,Height,170,cm,"]],
  ])("is %s for %s given %j", async (expected, rule, rows) => {
    expect((await verdictOf(labs(...rows), rule)).verdict).toBe(expected);
  });

  it.each([
    ["met", "medication: statin", "meds.csv", "patient,start_date,drug\np,2026-05-01,Lipitor 20 MG Oral Tablet"],
    ["not met", "medication: atorvastatin", "meds.csv", "patient,date,drug,status\np,2026-05-01,Lipitor,Discontinued"],
    ["unknown", "medication: statin", "meds.csv", "patient,date,drug,status\np,2026-05-01,Lipitor,Z9"],
    ["met", "medication: potassium supplement", "meds.csv", "patient,date,drug\np,2026-05-01,potassium"],
    ["not met", "medication: penicillin", "allergies.csv", "patient,date,drug\np,2026-05-01,penicillin"],
    ["met", "allergy: penicillin", "rows.csv", "patient;type;name\np;allergy;penicillin"],
    [
      "met",
      "measurement: CKD stage, min: 3b",
      "rows.csv",
      'patient,diagnosis\np,"Chronic kidney disease, stage 4 (severe)"',
    ],
    ["not met", "mention: gout", "rows.csv", "patient,name,value\np,gout,No"],
    ["unknown", "mention: hepatitis B", "rows.csv", "patient,name,value\np,Hepatitis B,negative"],
    ["met", "medication: digoxin", "rows.csv", "patient,date,name,value,unit\np,2026-05-01,Digoxin,0.125,mg"],
    ["unknown", "medication: digoxin", "rows.csv", "patient,date,name,value,unit\np,2026-05-01,Digoxin XY,1.1,ng/mL"],
    ["unknown", "result: HBsAg", "rows.csv", "patient,name,value,range\np,HBsAg,Equivocal,Negative"],
    ["met", "mention: gout", "rows.csv", "patient,code\np,STARTER:gout"],
    ["unknown", "mention: gout", "rows.csv", "patient,diagnosis\np,Family history of gout"],
    ["unknown", "mention: gout", "family_history.csv", "patient,diagnosis\np,gout"],
  ])("is %s for %s in %s: %j", async (expected, rule, name, text) => {
    expect((await verdictOf({ [name]: text }, rule)).verdict).toBe(expected);
  });

  it("cites the file and row, and shows it to a model", async () => {
    const files = labs("2026-01-01,Sodium,140,mmol/L,", "2026-05-01,Creatinine,1.8,mg/dL,0.6-1.3");
    const [{ note, start, end }] = (await verdictOf(files, CREATININE)).evidence;
    expect(note).toMatchObject({ id: expect.stringMatching(/labs\.csv:3$/), date: "2026-05-01" });
    expect(note.text.slice(start, end)).toBe("Result: Creatinine = 1.8 mg/dL (range 0.6-1.3)");
    const [patient] = await patientsOf(files);
    expect(wholeRecord({ chart: openChart(patient, optionsFor(CREATININE)) }).at(-1).note.text).toBe(note.text);
  });

  it("counts the rows that it cannot read, and names none of them in its warning", async () => {
    const rows = ["Zork,1,,", "Zork,2,,", "Creatinine,9,furlongs,", "Creatinine,1,mg/dL,"].map(
      (row) => `2026-05-01,${row}`,
    );
    const tally = createFactTally(optionsFor(CREATININE));
    for (const patient of await patientsOf(labs(...rows))) tally.add(patient);
    expect(tally.summary()).toMatchObject({
      rows: 4,
      notUnderstood: 3,
      commonest: [
        { name: "Zork", fault: "code or name", rows: 2 },
        { name: "Creatinine in furlongs", fault: "value or unit", rows: 1 },
      ],
    });
    expect(describeUnread(tally.summary())).toMatch(/^3 of 4 rows(?!.*Zork).*labs\.csv:2/);
  });

  it("joins rows in any order to their notes, and drops those of patients who opted out", async () => {
    const at = writeFiles({
      "notes.csv": "patient,text\na,Well.\nc,Well.",
      "rows.csv": "patient,diagnosis\nb,gout\na,gout\nc,gout\nb,asthma",
      "out.txt": "c\n",
    });
    const patients = await collect(readPatients([at("notes.csv")], { facts: [at("rows.csv")], optOut: at("out.txt") }));
    expect(patients.map(({ id, notes, facts }) => [id, notes.length, facts.length])).toEqual([
      ["a", 1, 1],
      ["b", 0, 2],
    ]);
  });
});

describe("FHIR", () => {
  const observation = {
    resourceType: "Observation",
    effectiveDateTime: "2026-05-01T10:00:00Z",
    code: named("Creatinine"),
  };
  const condition = {
    resourceType: "Condition",
    recordedDate: "2026-05-01",
    code: named("Myocardial infarction (disorder)"),
  };
  const request = {
    resourceType: "MedicationRequest",
    authoredOn: "2026-05-01",
    medicationCodeableConcept: named("warfarin 5 MG"),
  };
  const procedure = { resourceType: "Procedure", performedDateTime: "2026-05-01", code: named("Appendectomy") };
  const allergy = {
    resourceType: "AllergyIntolerance",
    subject: undefined,
    patient: { reference: "Patient/p" },
    code: named("Penicillin"),
  };
  const pressure = (name, value) => ({
    code: named(`${name} blood pressure`),
    valueQuantity: { value, code: "mm[Hg]" },
  });

  it.each([
    ["not met", CREATININE, [{ ...observation, status: "final", valueQuantity: { value: 1.8, unit: "mg/dL" } }]],
    ["unknown", CREATININE, [{ ...observation, status: "entered-in-error", valueQuantity: { value: 1.8 } }]],
    ["unknown", CREATININE, [{ ...observation, valueQuantity: { value: 1.8, comparator: "<", unit: "mg/dL" } }]],
    [
      "met",
      "measurement: diastolic blood pressure, max: 90",
      [{ ...observation, code: named("Panel"), component: [pressure("Systolic", 150), pressure("Diastolic", 80)] }],
    ],
    ["met", "mention: myocardial infarction, happenedWithin: 6 months", [{ ...condition, onsetDateTime: "2026-04" }]],
    ["not met", "mention: myocardial infarction, happenedWithin: 6 months", [{ ...condition, onsetDateTime: "2019" }]],
    ["not met", "mention: myocardial infarction, current: true", [{ ...condition, clinicalStatus: coded("resolved") }]],
    ["unknown", "mention: myocardial infarction", [{ ...condition, verificationStatus: coded("provisional") }]],
    ["not met", "mention: myocardial infarction", [{ ...condition, verificationStatus: coded("refuted") }]],
    ["met", "medication: warfarin", [{ ...request, status: "active", intent: "order" }]],
    ["not met", "medication: warfarin", [{ ...request, status: "stopped" }]],
    ["unknown", "medication: warfarin", [{ ...request, status: "active", intent: "proposal" }]],
    ["unknown", "medication: warfarin", [{ ...request, status: "on-hold" }]],
    [
      "unknown",
      "medication: warfarin",
      [
        { ...request, status: "active", authoredOn: "2026-01-01" },
        { ...request, status: "stopped" },
      ],
    ],
    ["unknown", "medication: warfarin, within: 1 month", [{ ...request, status: "stopped", authoredOn: "2026-01-01" }]],
    [
      "met",
      "medication: warfarin",
      [
        { ...request, medicationCodeableConcept: undefined, medicationReference: { reference: "Medication/m" } },
        { resourceType: "Medication", id: "m", subject: undefined, code: named("Coumadin") },
      ],
    ],
    ["met", "mention: appendectomy, happenedWithin: 2 months", [{ ...procedure, status: "completed" }]],
    ["unknown", "mention: appendectomy", [{ ...procedure, status: "not-done" }]],
    ["met", "allergy: penicillin", [allergy]],
    ["not met", "allergy: penicillin", [{ ...allergy, code: named("No known drug allergy") }]],
  ])("is %s for %s given %j", async (expected, rule, resources) => {
    expect((await verdictOf(fhir(...resources), rule)).verdict).toBe(expected);
  });

  it("takes age and sex from the Patient, over a note's, and cites its line", async () => {
    const person = { resourceType: "Patient", id: "p", subject: undefined, birthDate: "1966-06-01", gender: "male" };
    const [patient] = await patientsOf(fhir(person, { ...observation, valueQuantity: { value: 1, unit: "mg/dL" } }));
    patient.notes.push({ id: "n", patient: "p", date: "2026-05-01", text: "A 20-year-old woman." });
    const verdictFor = async (rule) => (await screenPatient(patient, optionsFor(rule))).verdicts[0];
    const age = await verdictFor("age: { min: 60 }");
    expect([age.verdict, age.evidence[0].note.text]).toEqual(["met", "Date of birth: 1966-06-01"]);
    expect(age.evidence[0].note.id).toMatch(/export\.ndjson:1$/);
    expect((await verdictFor("sex: male")).verdict).toBe("met");
    expect((await verdictFor("measurement: estimated glomerular filtration rate, min: 60")).reason).toContain(
      "age 59, sex male",
    );
  });
});

describe("OMOP", () => {
  // The concept ids are synthetic.
  const CONCEPT =
    "concept_id,concept_name,vocabulary_id,concept_code\n2000000001,Creatinine,Local,C\n2000000002,micromole per liter,UCUM,umol/L";
  const drugs = (...rows) => ({
    "drug_exposure.csv": `person_id,drug_concept_id,drug_source_value,drug_exposure_start_date,drug_exposure_end_date,stop_reason\n${rows.map((row) => `p,0,warfarin,${row}`).join("\n")}`,
  });

  it.each([
    [
      "not met",
      CREATININE,
      {
        "CONCEPT.csv": CONCEPT,
        "MEASUREMENT.csv":
          "person_id,measurement_concept_id,measurement_date,value_as_number,unit_concept_id\np,2000000001,2026-05-01,168,2000000002",
      },
    ],
    [
      "met",
      "mention: gout",
      { "c.csv": "person_id,condition_concept_id,condition_start_date,condition_source_value\np,0,2020-01-01,Gout" },
    ],
    [
      "met",
      "mention: appendectomy",
      { "p.csv": "person_id,procedure_concept_id,procedure_date,procedure_source_value\np,0,2020-01-01,Appendectomy" },
    ],
    ["met", "medication: warfarin", drugs("2024-01-01,2026-07-01,", "2026-04-01,2026-05-01,")],
    ["unknown", "medication: warfarin", drugs("2026-04-01,2026-05-01,")],
    ["met", "medication: warfarin, within: 2 months", drugs("2026-01-01,2026-05-01,")],
    ["not met", "medication: warfarin", drugs("2026-04-01,2026-05-01,bleeding")],
  ])("is %s for %s given %j", async (expected, rule, files) => {
    expect((await verdictOf(files, rule)).verdict).toBe(expected);
  });
});

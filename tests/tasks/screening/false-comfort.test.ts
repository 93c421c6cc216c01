import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { describe, expect, it } from "vitest";
import { addToCorpus } from "../../../src/engine/add-to-corpus.js";
import { screen } from "../../../src/tasks/run.js";
import { dayFromIso, isoFromDay, today } from "../../../src/text/day.js";
import { completion, serve } from "../../models/serve.js";
import { writeFiles } from "../../write-files.js";

const ago = (days) => isoFromDay(dayFromIso(today()) - days);
const DIABETES = "kind: inclusion, rule: { mention: diabetes mellitus }";
const MI = "kind: exclusion, rule: { mention: myocardial infarction }";
const RECENT_MI = "kind: exclusion, rule: { mention: myocardial infarction, happenedWithin: 6 months }";
const WARFARIN = "kind: exclusion, rule: { medication: warfarin }";

/** Screens one patient. A note is its text, perhaps after a date or "superseded". The criteria are C0, C1 and so on. */
async function run({ notes, criteria = [DIABETES, MI], files = {}, now = "as-of", viaCorpus = false, ...options }) {
  const rows = [notes].flat().map((note) => /^(?:(\d{4}-\d\d-\d\d) )?(superseded )?(.*)$/s.exec(note));
  const lines = criteria.map((fields, at) => `  - { id: C${at}, question: Is it so, ${fields} }\n`);
  const at = writeFiles({
    "notes.csv": stringify([
      ["patient", "note_id", "date", "status", "text"],
      ...rows.map(([, date = ago(5), status = "", text], position) => ["p", `n${position}`, date, status, text]),
    ]),
    "trial.yaml": `name: t\nnow: ${now}\ncriteria:\n${lines.join("")}`,
    ...files,
  });
  const facts = Object.keys(files).map((name) => at(name));
  if (viaCorpus) await addToCorpus([at("notes.csv")], { corpus: at("corpus"), facts });
  const common = { protocol: at("trial.yaml"), out: at("out"), ...options };
  const result = await (viaCorpus ? screen([at("corpus")], common) : screen([at("notes.csv")], { ...common, facts }));
  const read = (name) => readFileSync(at(`out/${name}`), "utf8");
  const [row] = parse(read("cohort.csv"), { columns: true });
  const verdicts = read("verdicts.jsonl").split("\n").filter(Boolean).map(JSON.parse);
  return { ...row, verdicts, asOf: result.asOf, manifest: JSON.parse(read("manifest.json")) };
}

async function modelSaying(answer) {
  const { url, requests } = await serve(({ prompt }) => completion(JSON.stringify(answer(prompt))));
  return { options: { model: "m", baseUrl: url, reader: "model" }, requests };
}

describe("an exclusion that nothing has checked", () => {
  it.each(["kind: exclusion", "kind: exclusion, default: not met"])("is open with %s", async (criterion) => {
    const row = await run({ notes: "Has diabetes.", criteria: [DIABETES, criterion] });
    expect(row).toMatchObject({ status: "possible", to_check: "C1", C1: "unknown" });
  });

  it("is passed where its concepts were sought, or it waits for the visit", async () => {
    const criteria = [DIABETES, "kind: exclusion, concepts: [gout]", "kind: exclusion, atVisit: true"];
    expect(await run({ notes: "Has diabetes.", criteria })).toMatchObject({ status: "eligible" });
  });

  it.each([
    ["not stated", "eligible"],
    ["unclear", "possible"],
    ["yes", "possible"],
  ])("after a model's %s with no quote, leaves the patient %s", async (answer, status) => {
    const { options } = await modelSaying(() => ({ sentences: [], answer }));
    const criteria = [DIABETES, "kind: exclusion"];
    expect(await run({ notes: "Has diabetes.", criteria, ...options, reader: "cascade" })).toMatchObject({ status });
  });

  it("gets no default where there is nothing to send to the model", async () => {
    const { options, requests } = await modelSaying(() => ({ sentences: [], answer: "not stated" }));
    const row = await run({ notes: "Niega dolor.", criteria: ["kind: exclusion, default: not met"], ...options });
    expect([row.status, row.C0, requests]).toEqual(["possible", "unknown", []]);
  });
});

describe("a row that could not be read", () => {
  const table = (name, column, value, date = ago(9)) => ({ [name]: `patient,date,${column}\np,${date},${value}\n` });
  const coded = (code = "I21.4", date = ago(9)) => table("diagnoses.csv", "code", code, date);

  it.each([
    ["I21.4", false],
    ["I21.4", true],
    ["SNOMED:22298006", false],
    ["B12", false],
  ])("may be the exclusion: %s, from a corpus %s", async (code, viaCorpus) => {
    const row = await run({ notes: "Has diabetes.", files: coded(code), viaCorpus });
    expect(row).toMatchObject({ status: "possible", record: "incomplete", to_check: "C1", C0: "met" });
    expect(row.verdicts[1].evidence[0].note).toMatch(/diagnoses.csv:2$/);
    expect(JSON.stringify(row.manifest.failures)).not.toContain(code);
  });

  it.each([
    ["a quoted rule-out stands", "Has diabetes. NSTEMI in 2015.", [MI], "ineligible", "met"],
    ["a denial is checked", "No history of myocardial infarction.", [MI], "possible", "not met"],
    ["no default rules out", "Feels well.", [`${DIABETES}, default: not met`], "possible", "unknown"],
    ["an old event is not the only one", "NSTEMI in 2015.", [RECENT_MI], "possible", "unknown"],
  ])("%s", async (_, notes, criteria, status, C0) => {
    expect(await run({ notes, criteria, files: coded() })).toMatchObject({ status, C0, record: "incomplete" });
  });

  it.each([
    ["a code from before the window", coded("I21.4", "2015-01-01"), RECENT_MI, "eligible"],
    ["a drug's code, for an illness", table("medications.csv", "code", "855332"), MI, "eligible"],
    ["a drug's code, for a drug", table("medications.csv", "code", "855332"), WARFARIN, "possible"],
    ["an unrelated name", table("problems.csv", "diagnosis", "Limited social contact"), MI, "eligible"],
    ["a related name", table("problems.csv", "diagnosis", "Subendo infarc init"), MI, "possible"],
    ["a name in Spanish", table("problems.csv", "diagnosis", "Sospecha de NSTEMI"), MI, "possible"],
  ])("%s", async (_, files, criterion, status) => {
    expect(await run({ notes: "Has diabetes.", criteria: [DIABETES, criterion], files })).toMatchObject({ status });
  });

  it.each([
    ["I21.4", "Admitting diagnosis", "possible", "incomplete"],
    ["I21.4", "Cardiac event", "possible", "incomplete"],
    ["I21.09", "ST elevation involving other coronary artery of anterior wall", "possible", "incomplete"],
    ["401314000", "Not available", "possible", "incomplete"],
    ["401314000", "IAMSEST", "possible", "incomplete"],
    ["422650009", "Social isolation (finding)", "eligible", "complete"],
    ["Z60.2", "Problems related to living alone", "eligible", "complete"],
    ["J45.909", "Unspecified asthma uncomplicated", "eligible", "complete"],
  ])("the unknown code %s beside %s leaves the patient %s", async (code, name, status, record) => {
    const files = table("diagnoses.csv", "code,description", `${code},${name}`);
    expect(await run({ notes: "Has diabetes.", files })).toMatchObject({ status, record });
  });

  it("leaves the record complete where it bears on nothing", async () => {
    const files = table("problems.csv", "diagnosis", "Limited social contact");
    expect(await run({ notes: "Has diabetes.", files })).toMatchObject({ record: "complete" });
  });
});

describe("a death in a note", () => {
  const SEEN = "2020-01-05 Has diabetes.";
  const DIED = "2020-03-01 Called to the ward. Patient expired at 03:15.";

  it.each([false, true])("sets the patient aside, from a corpus %s", async (viaCorpus) => {
    const { status, verdicts, manifest } = await run({ notes: [SEEN, DIED], viaCorpus });
    expect([status, verdicts, manifest.counts.deceased]).toEqual(["deceased", [], 1]);
    expect(manifest.deceased).toEqual([
      { patient: "p", died: "2020-03-01", lastContact: "2020-03-01", note: "n1", start: 20, end: 45 },
    ]);
  });

  it("costs no model call", async () => {
    const { options, requests } = await modelSaying(() => ({ sentences: [1], answer: "yes" }));
    expect([(await run({ notes: [SEEN, DIED], ...options })).status, requests]).toEqual(["deceased", []]);
  });

  it.each([
    ["eligible", [], { asOf: "2020-02-01" }],
    ["deceased", [], { asOf: "2020-03-01" }],
    ["eligible", [], { includeDeceased: true }],
    ["possible", ["2020-03-04 Final blood culture: no growth."], {}],
    ["deceased", ["2020-04-20 Bereavement call to his wife."], {}],
    ["possible", ["2020-03-04 Patient reports less pain."], {}],
    ["possible", ["2020-09-01 HbA1c 8.1%."], {}],
    ["eligible", ["2020-09-01 Seen in clinic. Patient reports less pain."], {}],
    ["eligible", ["2020-09-01 Seen in clinic. Patient reports less pain."], { asOf: "2020-06-01" }],
  ])("leaves the patient %s after %j with %j", async (status, later, options) => {
    expect(await run({ notes: [SEEN, DIED, ...later], ...options })).toMatchObject({ status });
  });

  it("is shown where it is in doubt", async () => {
    const { status, verdicts } = await run({ notes: "Has diabetes. Patient reportedly died." });
    expect([status, verdicts[0].evidence.at(-1).text]).toEqual(["possible", "Patient reportedly died."]);
  });
});

describe("text that is not in English", () => {
  const LEAFLET = "\n\nInstrucciones para el paciente:\nSi tiene un NSTEMI, llame al 911.\nHbA1c 12%";

  it.each([false, true])("rules nobody out, from a corpus %s", async (viaCorpus) => {
    const row = await run({ notes: ["Has diabetes.", "niega antecedentes de NSTEMI"], viaCorpus });
    expect(row).toMatchObject({ status: "possible", record: "incomplete", C0: "met", C1: "unknown" });
    expect(row.verdicts[1].evidence.map(({ text }) => text)).toEqual(["niega antecedentes de NSTEMI"]);
  });

  it.each([
    ["Paciente con diabetes mellitus.", DIABETES],
    ["No tiene diabetes.", DIABETES],
    ["Acude a consulta.", `${DIABETES}, default: not met`],
    ["Acude a consulta.", "kind: inclusion, rule: { not: { mention: gout, default: not met } }"],
    ["Acude a consulta.", "kind: exclusion, concepts: [gout]"],
    ["Su padre tiene HbA1c 12%.", "kind: inclusion, rule: { measurement: hemoglobin A1c, max: 10 }"],
    ["Su hijo tiene diabetes, age: 12.", "kind: inclusion, rule: { age: { min: 18 } }"],
    ["Niega gota.", "kind: exclusion, rule: { mention: { terms: [gota] } }"],
  ])("%s decides nothing of %s", async (notes, criterion) => {
    expect(await run({ notes, criteria: [criterion] })).toMatchObject({ status: "possible", C0: "unknown" });
  });

  it.each(["rules", "model"])(
    "keeps a sentence of no known language beside it from ruling out, by %s",
    async (reader) => {
      const { options } = await modelSaying(() => ({ sentences: [1], answer: "yes" }));
      const common = { criteria: [MI], ...(reader === "model" && options) };
      const row = await run({ ...common, notes: "Date of birth: 1960\n\nAcude por disnea.\n\nSimulaba NSTEMI." });
      expect(row).toMatchObject({ status: "possible", to_check: "C0", C0: "unknown" });
      expect(row.verdicts[0].reason).toMatch(/may not be in English/);
      expect(await run({ ...common, notes: ["Acude por disnea.", "NSTEMI."] })).toMatchObject({ status: "ineligible" });
    },
  );

  it("leaves the English beside it to decide", async () => {
    const criteria = [DIABETES, RECENT_MI, "kind: inclusion, rule: { measurement: hemoglobin A1c, max: 10 }"];
    const row = await run({ notes: `He has diabetes. HbA1c 8.1%. NSTEMI in 2015.${LEAFLET}`, criteria });
    expect(row).toMatchObject({ C0: "met", C1: "not met", C2: "met", record: "incomplete" });
    expect(await run({ notes: `He had an NSTEMI.${LEAFLET}` })).toMatchObject({ status: "ineligible" });
  });

  it.each(["concepts", "none"])("is not sent to a model with knowledge %s", async (knowledge) => {
    const { options, requests } = await modelSaying(() => ({ sentences: [], answer: "not stated" }));
    const row = await run({ notes: "Has diabetes. Niega antecedentes de NSTEMI.", ...options, knowledge });
    expect(row.to_check).toBe("C0 | C1");
    expect(requests.map(({ prompt }) => prompt).join()).toMatch(/^(?!.*Niega).*Has diabetes/s);
  });
});

describe("now: automatic, with a record that may have been shifted", () => {
  const common = { now: "automatic", criteria: [DIABETES, RECENT_MI] };
  const notes = "2012-05-01 Has diabetes. NSTEMI last week.";

  it.each([{}, { files: { "labs.csv": "patient,date,test,value\np,2012-04-01,HbA1c,8\n" } }])(
    "leaves open what turns on it, and says so",
    async (more) => {
      const { status, verdicts, asOf } = await run({ ...common, ...more, notes });
      expect([status, verdicts[0].verdict, verdicts[1].verdict]).toEqual(["possible", "met", "unknown"]);
      expect(verdicts[1].reason).toMatch(/shifted: met as of the newest record, 2012-05-01/);
      expect([verdicts[1].evidence[0].text, asOf]).toEqual(["NSTEMI last week", expect.stringContaining("both")]);
    },
  );

  it.each([
    ["possible", { notes: "2012-05-01 A 70-year-old man.", criteria: ["kind: inclusion, rule: { age: { max: 75 } }"] }],
    ["eligible", { notes: "2012-05-01 Has diabetes. NSTEMI in 2005." }],
    ["eligible", { notes: [notes, "Feels well."] }],
    ["eligible", { notes, asOf: "2020-01-01" }],
    ["ineligible", { notes, asOf: "2012-06-01" }],
  ])("is %s for %j", async (status, options) => {
    expect(await run({ ...common, ...options })).toMatchObject({ status });
  });

  it.each(["model", "cascade"])("is no different with the reader %s", async (reader) => {
    const says = (prompt) => ({ sentences: [1], answer: prompt.includes(today()) ? "no" : "yes" });
    const { options } = await modelSaying(says);
    const row = await run({ ...common, criteria: [RECENT_MI], notes, ...options, reader });
    expect(row).toMatchObject({ status: "possible", C0: "unknown" });
  });
});

describe.each([false, true])("a superseded note, with viaCorpus %s", (viaCorpus) => {
  const OLD = "superseded Has diabetes. Had an NSTEMI in May.";

  it("leaves open what it alone counts against, and is shown", async () => {
    const row = await run({ notes: [OLD, "Has diabetes."], viaCorpus });
    expect(row).toMatchObject({ status: "possible", to_check: "C1", C0: "met", C1: "unknown" });
    expect(row.verdicts[1].evidence.map(({ note }) => note)).toEqual(["n0"]);
  });

  it("does not shield a patient whom another note rules out", async () => {
    const row = await run({ notes: [OLD, "Has diabetes. History of myocardial infarction."], viaCorpus });
    expect([row.status, row.verdicts[1].evidence.map(({ note }) => note)]).toEqual(["ineligible", ["n1"]]);
  });

  it("does not settle a death", async () => {
    const row = await run({
      notes: ["Has diabetes.", "superseded The patient was pronounced dead at 14:02."],
      viaCorpus,
    });
    expect(row.status).toBe("possible");
  });
});

it("a model's quote from a superseded note rules nobody out", async () => {
  const { options } = await modelSaying(() => ({ answer: "yes", sentences: [1], reason: "Said so." }));
  const criteria = [MI];
  expect((await run({ notes: "Had an NSTEMI.", criteria, ...options })).status).toBe("ineligible");
  expect((await run({ notes: "superseded Had an NSTEMI.", criteria, ...options })).status).toBe("possible");
});

import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { describe, expect, it } from "vitest";
import { stringify } from "yaml";
import { openIndex } from "../../../src/indexing/open-index.js";
import { readPatients } from "../../../src/input/read-patients.js";
import { RefusedError } from "../../../src/platform/errors.js";
import { screen } from "../../../src/tasks/run.js";
import { loadProtocol, screenPatient } from "../../../src/tasks/screening/library.js";
import { index } from "../../mapper/tag-text.js";
import { completion, serve } from "../../models/serve.js";
import { collect, writeFiles } from "../../write-files.js";

const criterion = (id, kind, rule, more = {}) => ({ id, kind, question: `${id}?`, rule, ...more });
const TRIAL = {
  name: "trial",
  criteria: [
    criterion("DM", "inclusion", {
      all: [{ mention: "diabetes mellitus" }, { measurement: "HbA1c", min: 7, unit: "%" }],
    }),
    criterion("MI", "exclusion", { mention: "myocardial infarction", despiteDenials: true }, { default: "not met" }),
    criterion("GOUT", "exclusion", {
      all: [
        { mention: "gout", default: "not met" },
        { question: "Is it severe?", concepts: ["gout"] },
      ],
    }),
  ],
};
const protocol = await loadProtocol(TRIAL, { index });
const asOf = "2025-06-30";
const withText = (text) => ({ id: "1", notes: [{ id: "n", date: "2025-06-01", text }] });
const YES = '{"sentences":[1],"answer":"yes"}';
const model = { name: "mock", complete: async () => ({ text: YES, promptTokens: 1, replyTokens: 1 }) };

describe("screenPatient agrees with screen", () => {
  const NOTES = {
    fit: "Has diabetes. HbA1c 8%.",
    infarct: "Has diabetes. Had an MI.",
    gout: "Has diabetes and gout. HbA1c 8%.",
    rows: "Has diabetes.",
    foreign:
      "Has diabetes. HbA1c 8%.\n\nEl paciente tuvo un infarto de miocardio el año pasado y no toma los medicamentos.",
    died: "The patient expired at 04:10.",
    buried: "Has diabetes. HbA1c 8%.",
    blank: " ",
  };
  const resource = (id, more) => JSON.stringify({ resourceType: "Patient", id, ...more });
  const files = () =>
    writeFiles({
      "in/notes.csv": `patient,note_id,date,text\n${Object.entries(NOTES)
        .map(([id, text]) => `${id},${id}-1,2025-06-01,"${text}"\n`)
        .join("")}`,
      "in/Patient.ndjson": `${resource("buried", { deceasedDateTime: "2025-06-10" })}\n${resource("fit", { gender: "male", birthDate: "1960" })}\n`,
      "labs.csv": "patient,test,value,unit,date\nrows,HbA1c,9.1,%,2025-06-09\n",
      "trial.yaml": stringify(TRIAL),
    });
  const BY_RULES = {
    fit: "eligible",
    infarct: "ineligible",
    gout: "possible",
    rows: "eligible",
    foreign: "possible",
    died: "deceased",
    buried: "deceased",
    blank: "possible",
  };

  it.each([
    ["by rules", { asOf }, BY_RULES],
    ["as of today", {}, BY_RULES],
    ["before a death", { asOf: "2025-06-05" }, { buried: "eligible", rows: "possible" }],
    ["with the dead", { asOf, includeDeceased: true }, { buried: "eligible", died: "possible" }],
    ["with a model", { asOf, model }, { ...BY_RULES, gout: "ineligible" }],
    ["by a model alone", { asOf, model, reader: "model" }, { infarct: "ineligible" }],
  ])("%s", async (_, options, statuses) => {
    const at = files();
    const facts = [at("labs.csv")];
    await screen([at("in")], { protocol: at("trial.yaml"), out: at("out"), facts, ...options });
    const lines = readFileSync(at("out/verdicts.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    const cohort = parse(readFileSync(at("out/cohort.csv")), { columns: true, bom: true });
    expect(Object.fromEntries(cohort.map((row) => [row.patient, row.status]))).toMatchObject(statuses);

    const patients = await collect(readPatients([at("in")], { facts, onFailure() {} }));
    patients.push({ ...withText(NOTES.blank), id: "blank" });
    expect(patients).toHaveLength(cohort.length);
    for (const patient of patients) {
      const row = cohort.find((each) => each.patient === patient.id);
      expect(await screenPatient(patient, protocol, { index, ...options })).toStrictEqual({
        status: row.status,
        verdicts: lines.filter((line) => line.patient === patient.id).map(({ incomplete, ...line }) => line),
        against: row.against.split(" | ").filter(Boolean),
        toCheck: row.to_check.split(" | ").filter(Boolean),
        incomplete: row.record === "incomplete",
      });
    }
  });
});

describe("a patient written by hand", () => {
  it("may have notes in any order, rows without a place, and nulls, and is left as it was", async () => {
    const patient = {
      id: "1",
      notes: [
        { id: "b", date: "2025-06-01", text: "😀 Has diabetes." },
        { id: "a", date: null, text: "Slept well." },
      ],
      facts: [{ kind: "result", names: ["HbA1c"], value: 8.1, unit: "%", date: "2025-06-02" }],
      demographics: { sex: { value: "female" }, death: null },
    };
    const before = structuredClone(patient);
    const { status, verdicts } = await screenPatient(patient, protocol, { index, asOf });
    const [inNote, inRow] = verdicts[0].evidence;
    expect([status, patient.notes[0].text.slice(inNote.start, inNote.end), inRow.note]).toEqual([
      "eligible",
      "diabetes",
      "facts:1",
    ]);
    expect(patient).toEqual(before);
  });

  it("is not ruled out by an empty record", async () => {
    const strict = await loadProtocol("n2c2-2018", { index });
    expect(await screenPatient({ id: "1", notes: [] }, strict, { index })).toMatchObject({
      status: "possible",
      incomplete: true,
    });
  });

  it("is deceased by an undated death", async () => {
    const patient = { ...withText("Well."), demographics: { death: {} } };
    expect((await screenPatient(patient, protocol, { index, asOf })).status).toBe("deceased");
  });
});

it("asks a model by its name, and fails only the verdict whose call fails", async () => {
  const patient = withText("Has diabetes and gout. HbA1c 8%.");
  const ask = async (reply) =>
    screenPatient(patient, protocol, { index, asOf, model: "m", baseUrl: (await serve(() => completion(reply))).url });
  expect(await ask(YES)).toMatchObject({ status: "ineligible", against: ["GOUT"] });
  const { status, verdicts } = await ask("Hard to say");
  expect([status, verdicts[2].verdict, verdicts[2].reply]).toEqual(["possible", "failed", "Hard to say"]);
});

it("stops when its signal is aborted", async () => {
  const controller = new AbortController();
  const complete = ({ signal }) =>
    new Promise((_, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      controller.abort(new Error("enough"));
    });
  const options = { index, asOf, model: { name: "mock", complete }, signal: controller.signal };
  await expect(screenPatient(withText("Has gout."), protocol, options)).rejects.toThrow("enough");
});

async function refusal(attempt: Promise<unknown>): Promise<string> {
  const error = await attempt.catch((error) => error);
  expect(error).toBeInstanceOf(RefusedError);
  expect(error.message).not.toContain("--");
  return error.message;
}

const note = { id: "n", text: "Well." };

it.each([
  [undefined, {}, /^patient: missing/],
  [{ notes: [note] }, {}, /^patient.id: missing/],
  [{ id: 7, notes: [note] }, {}, /^patient.id: .*string/],
  [{ id: "1", note: [note] }, {}, /^patient.note: means nothing/],
  [{ id: "1", notes: [{ text: "Well." }] }, {}, /^patient.notes\[0\].id: missing/],
  [{ id: "1", notes: [note, note] }, {}, /^patient.notes\[1\].id: an earlier/],
  [{ id: "1", notes: [{ ...note, patient: "2" }] }, {}, /^patient.notes\[0\].patient: differs/],
  [{ id: "1", notes: [{ ...note, date: "2025-02-30" }] }, {}, /^patient.notes\[0\].date: .*YYYY-MM-DD/],
  [{ id: "1", notes: [{ ...note, date: new Date() }] }, {}, /^patient.notes\[0\].date: .*YYYY-MM-DD/],
  [{ id: "1", notes: [{ ...note, date: "2999-01-01" }] }, {}, /after today.*give `asOf`/],
  [{ id: "1", facts: [{ kind: "result" }] }, {}, /^patient.facts\[0\]: needs names or codes/],
  [{ id: "1", facts: [{ names: ["gout"], status: "gone" }] }, {}, /^patient.facts\[0\].status: /],
  [{ id: "1", notes: [note] }, { asOf: "30/06/2025" }, /^options.asOf: .*YYYY-MM-DD/],
  [{ id: "1", notes: [note] }, { index: undefined }, /^options.index: .*openIndex/],
  [{ id: "1", notes: [note] }, { dryRun: true, model }, /^options.dryRun: means nothing/],
  [{ id: "1", notes: [note] }, { reader: "model" }, /^options.reader: needs options.model/],
  [{ id: "1", notes: [note] }, { model: {} }, /^options.model: must be/],
  [{ id: "1", notes: [note] }, { model, contextWindow: 0 }, /^`contextWindow` must be/],
])("refuses a faulty patient or option by its path (%#)", async (patient, options, message) => {
  expect(await refusal(screenPatient(patient, protocol, { index, ...options }))).toMatch(message);
});

it("refuses a protocol that was not loaded, or was loaded with another index", async () => {
  expect(await refusal(screenPatient(withText("Well."), TRIAL, { index }))).toMatch(/^protocol: .*loadProtocol/);
  const other = await openIndex();
  expect(await refusal(screenPatient(withText("Well."), protocol, { index: other }))).toMatch(/loaded with/);
  other.close();
});

const withRule = (rule) => ({ name: "t", criteria: [criterion("A", "inclusion", rule)] });
const loop: Record<string, unknown> = {};
loop.not = loop;

it.each([
  [undefined, /^protocol: must hold keys/],
  [{ name: "t" }, /^protocol.criteria: missing/],
  [withRule({ mention: "gout", withn: "1 year" }), /^protocol.criteria\[0\].rule.withn: means nothing/],
  [withRule({ any: [{ sex: "male" }, { mention: "gout", within: 6 }] }), /rule.any\[1\].within: must be a length/],
  [withRule({ mention: "goutt" }), /rule.mention: .*goutt/],
  [withRule({ age: { min: Number.NaN } }), /rule.age.min: must be a plain number/],
  [withRule(() => true), /criteria\[0\].rule: must be a string/],
  [withRule(loop), /holds itself/],
  [{ ...withRule({ sex: "male" }), sources: ["MESH"] }, /^protocol.sources: .*with `index`/],
])("refuses a faulty protocol by its path (%#)", async (written, message) => {
  expect(await refusal(loadProtocol(written, { index }))).toMatch(message);
});

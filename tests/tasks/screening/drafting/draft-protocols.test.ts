import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { screen } from "../../../../src/tasks/run.js";
import { draftProtocols } from "../../../../src/tasks/screening/drafting/draft-protocols.js";
import { evaluateTrialGpt } from "../../../../src/tasks/screening/evaluate-trialgpt.js";
import { writeFiles } from "../../../write-files.js";

const draft = async (text, options?) => (await draftProtocols([{ text }], options)).drafts[0];
const outline = async (text) =>
  (await draft(text)).criteria.map(
    ({ id, text, rule, atVisit }) => `${id} ${rule ? "rule" : atVisit ? "visit" : "question"} ${text}`,
  );

test.each([
  "Inclusion Criteria:\n\n* BMI \\> 30\n* Gout\n\nExclusion Criteria:\n\n* Asthma",
  "\ufeffINCLUSION\r\n1) BMI > 30\r\n2) Gout\r\n\r\nKey exclusion criteria\r\na. Asthma\r\n",
  "BMI > 30\nGout\nExclusion: Asthma",
  "```text\n\uf0b7\tBMI \uf03e 30\v\uf0b7\tGo\u00adut\nExclusion:\n➢ Asthma\n```",
  "BMI&nbsp;&gt; 30\nGout\nExclusion: Asthma",
  "## Inclusion criteria\n•\tBMI > 30\n•\tGout\n**Exclusion criteria:**\n-Asthma",
  "    Inclusion Criteria:\n\n      -  BMI >\n         30\n\n      -  Gout\n\n    Exclusion Criteria:\n\n      -  Asthma\n",
])("criteria are read however they are laid out: %j", async (text) => {
  expect(await outline(text)).toEqual(["I1 rule BMI > 30", "I2 rule Gout", "E1 rule Asthma"]);
});

test("nested lists keep their logic, and consent is left for the visit", async () => {
  const { criteria } = await draft(`Inclusion:
- At least one of the following:
  - Gout
  - Asthma
- Willing to give informed consent
Exclusion:
- Any of the following within 6 months:
  - Stroke
  - Severe gout`);
  expect(criteria).toMatchObject([
    { rule: { any: [{ mention: "gout" }, { mention: "asthma" }] } },
    { atVisit: true },
    { text: "Any of the following within 6 months: Stroke", rule: { mention: "stroke", happenedWithin: "6 months" } },
    { rule: undefined, concepts: ["gout"] },
  ]);
});

test.each([
  "- One of the following:\n- Gout\n- Asthma",
  "Inclusion criteria for healthy controls:\n- Gout\n- Asthma",
  "Cohort A:\n- Gout\nCohort B:\n- Asthma",
  "- At least two of the following:\n  - Gout\n  - Asthma\n  - Migraine",
])("what holds for only some patients gets no rule: %j", async (text) => {
  expect((await draft(text)).criteria.filter(({ rule }) => rule)).toEqual([]);
});

const study = (nctId) => ({
  protocolSection: {
    identificationModule: { nctId },
    eligibilityModule: { eligibilityCriteria: "* Gout", sex: "FEMALE", minimumAge: "18 Years", maximumAge: "65 Years" },
  },
});

test.each([
  JSON.stringify(study("NCT1")),
  JSON.stringify({ studies: [study("NCT1")] }),
  `<?xml version="1.0"?><clinical_study><id_info><nct_id>NCT1</nct_id></id_info><eligibility><criteria><textblock>
   - Gout</textblock></criteria><gender>Female</gender><minimum_age>18 Years</minimum_age><maximum_age>65 Years</maximum_age></eligibility></clinical_study>`,
])("a registry record gives its age and sex fields too", async (text) => {
  expect(await draft(text)).toMatchObject({
    name: "NCT1",
    criteria: [{ rule: { age: { min: 18, max: 65 } } }, { rule: { sex: "female" } }, { text: "Gout" }],
  });
});

test("bad input is refused, and a file that may hold edits is never overwritten", async () => {
  const at = writeFiles({ "two.json": JSON.stringify([study("NCT1"), study("../NCT2")]) });
  await expect(draft("Inclusion:\n")).rejects.toThrow("no criteria");
  await expect(draft('{"a": 1}')).rejects.toThrow("no ClinicalTrials.gov study");
  await expect(draft("<a><b></a>")).rejects.toThrow("not well formed");
  await expect(draftProtocols([at("two.json")], { out: at("one.yaml") })).rejects.toThrow("give `out` a folder");
  await draftProtocols([at("two.json")], { out: at("out") });
  expect(readdirSync(at("out"))).toEqual(["-NCT2.yaml", "NCT1.yaml"]);
  await expect(draftProtocols([at("two.json")], { out: at("out") })).rejects.toThrow("may hold edits");
});

test("a piped draft screens undated and date-shifted notes with no edit, and rules nobody out", async () => {
  const input = "Age 65 or older\nCurrently taking a statin\nNo known allergy to penicillin\n";
  const { stdout } = spawnSync(process.execPath, ["dist/cli/main.js", "protocol", "draft"], {
    input,
    encoding: "utf8",
  });
  const note = "A 70-year-old man. Takes Lipitor.";
  const at = writeFiles({
    "trial.yaml": stdout,
    "notes.csv": `patient,date,text\nundated,,${note}\nshifted,2150-01-01,${note}\nstale,2015-01-01,${note}\nyoung,,A 30-year-old man.\n`,
  });
  const { summary } = await screen([at("notes.csv")], { protocol: at("trial.yaml"), out: at("out") });
  expect(
    Object.fromEntries(summary.cohort.map(({ patient, status, verdicts }) => [patient, [status, ...verdicts].join()])),
  ).toEqual({
    undated: "eligible,met,met,met",
    shifted: "eligible,met,met,met",
    stale: "possible,met,unknown,met",
    young: "possible,not met,unknown,met",
  });
});

test.each([
  ["Has had the gullet scoped", ["History of colonoscopy", "Gout"], false],
  ["Thumping ticker or BMI over 30", ["Palpitations", "BMI > 30"], true],
  ["Thumping ticker or BMI over 30", ["Palpitations", "BMI > 35"], false],
  ["Thumping ticker or BMI over 30", ["BMI > 30"], false],
  ["Thumping ticker or BMI over 30", ["SNOMED:80313002", "BMI > 30"], false],
  ["Gout and asthma, or BMI over 30", ["Gout and asthma", "BMI > 30"], true],
  ["Gout or asthma, and BMI over 30", ["Gout or asthma", "BMI > 30"], false],
  ["No thumping ticker", ["Palpitations"], false],
  ["Brittle asthma", ["Asthma"], false],
])("a model's rewording of %j as %j is taken: %s", async (text, parts, isTaken) => {
  const complete = async () => ({ text: JSON.stringify({ parts, join: "any" }), promptTokens: 1, replyTokens: 1 });
  const { criteria, yaml } = await draft(text, { model: { name: "scripted", complete } });
  expect([criteria[0].rule !== undefined, yaml.includes("model's rewording")]).toEqual([isTaken, isTaken]);
});

test("TrialGPT pairs are scored, with the patients wrongly ruled out", async () => {
  const row = (trial_id, criterion_type, criterion_text, expert_eligibility) => ({
    ...{ patient_id: "p", note: "0. A 40-year-old man with gout.\n1. He is well." },
    ...{ trial_id, criterion_type, criterion_text, expert_eligibility },
  });
  const rows = [
    row("A", "inclusion", "Age over 18", "included"),
    row("A", "exclusion", "Asthma", "not excluded"),
    row("A", "inclusion", null, "not enough information"),
    row("B", "exclusion", "Gout", "not excluded"),
  ];
  expect(await evaluateTrialGpt({ gold: writeFiles({ "annotations.json": JSON.stringify(rows) })() })).toMatchObject({
    patients: { total: 2, wronglyRuledOut: 1 },
    accuracy: 0.75,
    fromEvidence: { rules: { pairs: 2, right: 1 } },
  });
});

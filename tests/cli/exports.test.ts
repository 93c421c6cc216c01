import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { screen } from "../../src/tasks/run.js";
import { document, ndjson, person } from "../input/export-files.js";
import { writeFiles } from "../write-files.js";
import { chartsift } from "./chartsift.js";

const fhirExport = () =>
  writeFiles({
    "in/Patient.ndjson": ndjson(
      person("dated", { deceasedDateTime: "2021-06" }),
      person("undated", { deceasedBoolean: true }),
      person("alive"),
    ),
    "in/DocumentReference.ndjson": ndjson(
      ...["dated", "undated", "alive"].map((id) => document(id, id, "HbA1c 7%.")),
      document("early", "alive", "Seen.", { date: "2010-01-01" }),
    ),
    "list.txt": "dated\n",
  });

test.each([
  [{}, ["dated", "undated"], "2020-03-14"],
  [{ asOf: "2021-06-30" }, ["dated", "undated"], "2020-03-14"],
  [{ asOf: "2021-06-15" }, ["undated"], "2020-03-14"],
  [{ asOf: "2015-01-01" }, [], "2010-01-01"],
  [{ includeDeceased: true }, [], "2020-03-14"],
])("with %j the dead are %j", async (options, dead, lastContact) => {
  const at = fhirExport();
  await screen([at("in")], { protocol: "n2c2-2018", out: at("out"), ...options });
  const cohort = parse(readFileSync(at("out/cohort.csv")), { columns: true });
  expect(cohort).toHaveLength(3);
  expect(cohort.filter(({ status }) => status === "deceased").map(({ patient }) => patient)).toEqual(dead);
  expect(cohort.find(({ patient }) => patient === "alive").last_contact).toBe(lastContact);
  for (const patient of dead) expect(readFileSync(at("out/verdicts.jsonl"), "utf8")).not.toContain(`"${patient}"`);
});

test("an opt-out list is counted, and one that matches nobody is warned of", () => {
  const at = fhirExport();
  const run = chartsift("screen", at("in"), "--protocol", "n2c2-2018", "--out", at("out"), "--opt-out", at("list.txt"));
  expect(run.stderr).toContain("left out by the opt-out list: 1");
  expect(JSON.parse(readFileSync(at("out/manifest.json"), "utf8")).optOut.patients).toBe(1);
  expect(readFileSync(at("out/cohort.csv"), "utf8")).not.toContain(",dated,");
  expect(chartsift("tag", "examples/patients", "--opt-out", at("list.txt")).stderr).toContain("matches nobody");
});

test("NOTE_NLP has concept ids only where the index has them, and standard ones only where they belong", () => {
  const at = writeFiles({
    // The ids and codes are synthetic.
    "omop/CONCEPT.csv": [
      "concept_id,concept_name,domain_id,vocabulary_id,concept_class_id,standard_concept,concept_code,invalid_reason",
      "11,Azure toe,Condition,SNOMED,Disorder,S,1,",
      "12,Ochre thumb,Condition,ICD10CM,Code,,X99,\n",
    ].join("\n"),
    "NOTE.csv": 'note_id,person_id,note_text\n7,1,"😀 Azure toe.\nNo ochre thumb."\n8,1,History of asthma.\n',
  });
  expect(chartsift("ontology", "load", at("omop"), "--index", at("index")).status).toBe(0);
  const { stdout } = chartsift("tag", at("NOTE.csv"), "--format", "note-nlp", "--index", at("index"));
  const rows = parse(stdout).map((row) => [0, 1, 4, 5, 6, 7, 11, 12].map((column) => row[column]).join());
  expect(rows.slice(1)).toEqual([
    "1,7,2,Azure toe,11,11,Y,present",
    "2,7,16,ochre thumb,0,12,N,present",
    "3,8,11,asthma,0,0,Y,past",
  ]);
});

import { expect, test } from "vitest";
import { writeFiles } from "../write-files.js";
import { readExport } from "./export-files.js";

async function demographics(files, notes = "person_id,note_text\n1,Seen.\n") {
  const { patients } = await readExport(writeFiles({ "NOTE.csv": notes, ...files })());
  const { birth, sex, death } = patients[0].demographics ?? {};
  return [birth?.earliest, birth?.latest, sex?.value, death && `died ${death.latest}`].filter(Boolean).join(" ");
}

test.each([
  [
    "person_id,gender_concept_id,year_of_birth,month_of_birth,birth_datetime\n1,8532,1961,NA,1961-01-01",
    "1961-01-01 1961-12-31 female",
  ],
  ['person_id,year_of_birth,month_of_birth,day_of_birth\n1,"1,961",4.0,9', "1961-04-09 1961-04-09"],
  ["person_id,death_date,death_type_concept_id\n1,,32817", "died undefined"],
  [
    "subject_id,gender,anchor_age,anchor_year,dod\n1,M,52,2180,2181-09-09",
    "2128-01-01 2128-12-31 male died 2181-09-09",
  ],
  ["subject_id,gender,anchor_age,anchor_year,dod\n1,F,91,2180,", "2060-01-01 2091-12-31 female"],
  ["SUBJECT_ID,DOB,DOD,DOD_SSN,EXPIRE_FLAG\n1,1850-03-01 00:00:00,,,0", "2030-01-01 2061-12-31"],
  ["Patient ID;Date of birth;Sex\n1;03/04/1950;f\n2;25/04/1950;m", "1950-04-03 1950-04-03 female"],
  ["patient,dob\n1,3/14/20", "1920-01-01 2020-03-14"],
  ["patient,dob,death_date,sex\n1,1900-01-01,9999-12-31,2", ""],
  ["patient,sex,dob\n1,F,1950-01-02\n1,M,1950-01-02\n1,F,", "1950-01-02 1950-01-02"],
])("reads %j", async (table, expected) => {
  expect(await demographics({ "table.csv": table })).toBe(expected);
});

test("patients are joined by the notes' own kind of id, and never by a note's id", async () => {
  const files = { "patients.csv": "patient_id,mrn,dod\n1,2,2020-01-01\n2,1,\n" };
  expect(await demographics(files, "mrn,text\n1,Seen.\n")).toBe("");
  expect(await demographics(files, "patient_id,text\n1,Seen.\n")).toBe("died 2020-01-01");
  expect(await demographics(files, "note_id,text\n1,Seen.\n")).toBe("");
});

test("a table of notes may carry demographics, and mark notes as entered in error", async () => {
  const at = writeFiles({
    "n.csv": "SUBJECT_ID,GENDER,ISERROR,status,TEXT\n1,F,1,,No.\n1,F,,signed,Yes.\n1,F,,Entered in Error,No.\n",
  });
  expect((await readExport(at())).patients).toMatchObject([
    { notes: [{ text: "Yes." }], demographics: { sex: { value: "female" } } },
  ]);
});

test("a date that cannot be read is the patient's failure, and patients with no notes are counted", async () => {
  const at = writeFiles({
    "n.csv": "patient,text\n1,Seen.\n",
    "patients.csv": "patient,dod,sex\n1,see chart,F\n2,,M\n",
  });
  const { failures, warnings, patients } = await readExport(at());
  expect(failures).toMatchObject([{ patient: "1", line: 2 }]);
  expect(patients[0].demographics.death).toBeUndefined();
  expect(warnings).toEqual([expect.stringMatching(/no readable notes.*: 1$/)]);
});

test("facts join their patients, and a file of facts that holds none is refused", async () => {
  const at = writeFiles({
    "notes/1.txt": "Seen.",
    "labs.csv": "patient,test,value\n2,Cr,1\n1,Cr,2\n",
    "other.csv": "a,b\n1,2\n",
  });
  expect((await readExport(at("notes"), { facts: [at("labs.csv")] })).patients).toMatchObject([
    { id: "1", notes: [{ text: "Seen." }], facts: [{ value: "2", line: 3 }] },
    { id: "2", notes: [], facts: [{ value: "1" }] },
  ]);
  await expect(readExport(at("notes"), { facts: [at("other.csv")] })).rejects.toThrow("other.csv is not");
});

import { expect, test } from "vitest";
import { writeFiles } from "../write-files.js";
import { document, ndjson, readExport } from "./export-files.js";

const read = (files) => readExport(writeFiles(files)());
const textsOf = ({ patients }) => patients.flatMap(({ notes }) => notes.map(({ text }) => text));

test.each([
  ["NOTE_STATUS", "Deleted", "Signed"],
  ["status", "RETRACTED", "Addendum"],
  ["NOTE_STATUS_C_NAME", "Erroneous Entry", "Unsigned"],
  ["Doc Status", "In Error", ""],
  ["DELETED_YN", "Y", "N"],
  ["is_voided", "true", "false"],
  ["DELETE_INSTANT_DTTM", "2020-01-25 10:00", "NULL"],
])("a note whose %s is %s is dropped", async (column, withdrawn, kept) => {
  const rows = [withdrawn, kept].map((value, at) => ({
    patient: "1",
    result_status: "F",
    [column]: value,
    text: `${at}`,
  }));
  const table = [Object.keys(rows[0]), ...rows.map(Object.values)].join("\n");
  expect(textsOf(await read({ "n.csv": table }))).toEqual(["1"]);
  expect(textsOf(await read({ "n.jsonl": ndjson(...rows) }))).toEqual(["1"]);
});

test.each([
  ["PROBLEM_STATUS", "Deleted", "void"],
  ["PROBLEM_STATUS", "Resolved", "ended"],
  ["DX_STATUS", "Entered in Error", "void"],
  ["DX_STATUS", "Ruled out", "refuted"],
  ["status,verification_status", "active,entered-in-error", "void"],
  ["clinical_status,verification_status", "active,refuted", "refuted"],
  ["clinical_status,verification_status", "active,provisional", "unconfirmed"],
  ["clinical_status,verification_status", "resolved,confirmed", "ended"],
  ["status,order_status", "active,Voided", "void"],
  ["status,is_deleted", "active,1", "void"],
])("a diagnosis whose %s is %s is %s", async (columns, values, status) => {
  const { patients } = await read({ "dx.csv": `patient,diagnosis,${columns}\n1,asthma,${values}\n` });
  expect(patients[0].facts).toMatchObject([{ status }]);
});

test("a document that another replaces is dropped, from whichever file", async () => {
  const relatesTo = (code, id) => [{ code, target: { reference: `DocumentReference/${id}` } }];
  const result = await read({
    "1.ndjson": ndjson(document("a", "p", "Replaced.", { status: "superseded" }), document("b", "p", "Appended to.")),
    "2.ndjson": ndjson(
      document("c", "p", "Corrected.", { relatesTo: relatesTo("replaces", "a") }),
      document("d", "p", "Addendum.", { relatesTo: relatesTo("appends", "b") }),
    ),
  });
  expect(textsOf(result)).toEqual(["Appended to.", "Corrected.", "Addendum."]);
});

test("superseded marks a note, unless the export says it of all that are older", async () => {
  const marks = async (count) => {
    const older = Array.from({ length: count }, (_, at) => document(`d${at}`, "p", "Old.", { status: "superseded" }));
    const { patients } = await read({ "n.ndjson": ndjson(...older, document("new", "p", "New.")) });
    return patients[0].notes.filter(({ superseded }) => superseded).length;
  };
  expect([await marks(2), await marks(30)]).toEqual([2, 0]);
});

test("a later file withdraws an earlier one's note, but a deleted draft leaves its signed text", async () => {
  const header = "id,patient,date,status,text\n";
  const result = await read({
    "1.csv": `${header}7,p,2020-01-25,Signed,Wrong chart.\n8,p,2020-01-26,Deleted,Draft.\n8,p,2020-01-26,Signed,Final.\n`,
    "2.csv": `${header}7,p,2020-01-25,Deleted,Wrong chart.\n`,
  });
  expect(textsOf(result)).toEqual(["Final."]);
});

test.each([
  ["n.csv", "patient,PAT_STATUS,text\n1,Deceased,a\n2,Alive,a\n3,1,a\n"],
  [
    "n.jsonl",
    ndjson({ patient: "1", pat_status: "Dead", text: "a" }, { patient: "2", pat_status: "Alive", text: "a" }),
  ],
  ["patients.csv", "patient,status\n1,Expired\n2,Active\n"],
  ["visits.csv", "patient,discharge_disposition\n1,Expired in hospital\n2,Home\n"],
])("%s (%#) says who has died", async (name, content) => {
  const { patients } = await read({ "more.csv": "patient,text\n1,a\n2,a\n", [name]: content });
  expect(patients.flatMap(({ id, demographics }) => (demographics?.death ? id : []))).toEqual(["1"]);
});

test.each([
  ["Entered in error - wrong patient", []],
  ["Marked as deleted", []],
  ["Cancelled by provider", []],
  ["Deleted (not signed)", []],
  ["Entered in Error - Not this patient", []],
  ["Not deleted", ["Seen."]],
  ["Undeleted", ["Seen."]],
  ["Signed, addendum deleted", ["Seen."]],
])("a note whose status is %j leaves %j", async (status, texts) => {
  expect(textsOf(await read({ "n.csv": `patient,status,text\n1,"${status}",Seen.\n` }))).toEqual(texts);
});

test("a visit's disposition does not outweigh the patient's own status", async () => {
  const { patients } = await read({ "n.csv": "patient,pat_status,discharge_disposition,text\n1,Alive,Expired,a\n" });
  expect(patients[0].demographics?.death).toBeUndefined();
  const registry = await read({ "n.csv": "patient,pat_status,vital_status,text\n1,Alive,Deceased,a\n" });
  expect(registry.patients[0].demographics.death).toBeDefined();
});

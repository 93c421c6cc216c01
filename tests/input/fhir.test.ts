import { expect, test } from "vitest";
import { writeFiles } from "../write-files.js";
import { attachment, document, ndjson, person, readExport } from "./export-files.js";

test("superseded documents are kept, those entered in error are dropped, and demographics name their row", async () => {
  const at = writeFiles({
    "DocumentReference.000.ndjson": ndjson(
      document("d1", "a", "Old.", { status: "superseded", date: "2001-01-01" }),
      document("d2", "b", "Other.", { subject: { reference: "https://example.org/fhir/Patient/b/_history/2" } }),
      document("d3", "a", "Wrong.", { status: "entered-in-error" }),
      document("d4", "a", "Wrong too.", { docStatus: "entered-in-error" }),
      document("d5", "a", "New."),
    ),
    "Patient.000.ndjson": ndjson(
      person("b", { deceasedBoolean: true }),
      person("a", { gender: "female", birthDate: "1960-02" }),
    ),
  });
  const { patients, failures, warnings } = await readExport(at());
  const file = at("Patient.000.ndjson");
  expect(patients[0].notes.map(({ date, text }) => `${date} ${text}`)).toEqual(["2001-01-01 Old.", "2020-03-14 New."]);
  expect(patients.map(({ demographics }) => demographics)).toEqual([
    { sex: { file, line: 2, value: "female" }, birth: { file, line: 2, earliest: "1960-02-01", latest: "1960-02-29" } },
    { death: { file, line: 1 } },
  ]);
  expect(failures).toEqual([]);
  expect(warnings).toEqual([expect.stringContaining("entered in error: 2")]);
});

test.each([
  [[attachment("%PDF", "application/pdf"), attachment("Plain.")], "Plain."],
  [[attachment("One."), attachment("Two.")], "One.\n\nTwo."],
  [[attachment(Buffer.from("5 µg", "latin1"), "Text/Plain;charset=ISO-8859-1")], "5 µg"],
  [[attachment("<h1>Plan</h1><p>GFR &lt; 30</p><script>x</script>", "text/html")], "Plan\n\nGFR < 30"],
])("reads the text among a document's attachments (%#)", async (content, text) => {
  const at = writeFiles({ "notes.ndjson": ndjson(document("d", "a", "", { content })) });
  expect((await readExport(at())).patients[0].notes[0].text).toBe(text);
});

test.each([
  [[attachment("%PDF", "application/pdf")], "application/pdf"],
  [[attachment("%PDF-1.4")], "not text"],
  [[attachment(Buffer.from([0xff, 0xfe, 0x41]))], "not text"],
  [[{ attachment: { url: "Binary/1" } }], "only a link"],
  [[{ attachment: { data: "Not base64, but a note!" } }], "not base64"],
  [[attachment("<img src='scan.png'>", "text/html")], "no text"],
  [undefined, "no attachment"],
])("an attachment that cannot be read is its patient's failure (%#)", async (content, reason) => {
  const at = writeFiles({
    "notes.ndjson": ndjson(document("good", "b", "Fine."), document("d", "a", "", { content })),
  });
  const { failures, ids } = await readExport(at());
  expect(failures).toMatchObject([{ patient: "a", line: 2, reason: expect.stringContaining(reason) }]);
  expect(ids).toEqual(["b"]);
});

test("a line that is cut short is still traced to its patient, once", async () => {
  const at = writeFiles({
    "all.ndjson": ndjson(document("1", "b", "Fine."), document("2", "a", "Lost.")).slice(0, -20),
  });
  expect((await readExport(at())).failures).toMatchObject([{ patient: "a", line: 2 }]);
});

test("an indented Bundle gives its notes, demographics and facts", async () => {
  const subject = { reference: "urn:uuid:a" };
  const entry = [
    { resourceType: "Condition", subject, code: { text: "asthma" } },
    document("d", "a", "Seen.", { subject }),
    person("a", { gender: "male" }),
  ].map((resource) => ({ resource }));
  const at = writeFiles({ "a.json": JSON.stringify({ resourceType: "Bundle", entry }, null, 2) });
  expect((await readExport(at("a.json"))).patients).toMatchObject([
    { id: "a", notes: [{ text: "Seen." }], demographics: { sex: { value: "male" } }, facts: [{ names: ["asthma"] }] },
  ]);
});

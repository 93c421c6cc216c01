import { expect, test } from "vitest";
import { loadOntology } from "../../../src/indexing/manage/load-ontology.js";
import { evaluateConcepts } from "../../../src/tasks/tagging/evaluate-concepts.js";
import { writeFiles } from "../../write-files.js";

// The ids and names are synthetic.
const record = ([id, name, place]) =>
  `<DescriptorRecord><DescriptorUI>${id}</DescriptorUI><DescriptorName><String>${name}</String></DescriptorName>` +
  `<TreeNumberList><TreeNumber>${place}</TreeNumber></TreeNumberList></DescriptorRecord>`;
const MESH = `<?xml version="1.0"?>\n<DescriptorRecordSet>${[
  ["D999901", "Zorbitis", "C01.901"],
  ["D999902", "Quillosis", "C01.902"],
  ["D999903", "Zorbamide", "D02.903"],
  ["D999904", "Zorbase", "D08.904"],
]
  .map(record)
  .join("")}</DescriptorRecordSet>`;
const GOLD = `1|t|Zorbamide and zorbitis.
1|a|Zorbitis and quillosis follow zorbase loss and blight.
1\t0\t9\tZorbamide\tChemical\tD999903
1\t14\t22\tzorbitis\tDisease\tD999901
1\t71\t77\tblight\tDisease\tD999905|-1
1\tCID\tD999903\tD999901
`;

test("scores each document's distinct ids, and lists the misses", async () => {
  const at = writeFiles({
    "desc2024.xml": MESH,
    "gold/part.txt": GOLD.replaceAll("\n", "\r\n"),
    "gold/README.md": "Hi",
  });
  await loadOntology([at("desc2024.xml")], { index: at("index") });
  expect(await evaluateConcepts({ gold: at("gold"), index: at("index") })).toMatchObject({
    documents: 1,
    types: [
      { type: "disease", truePositives: 1, falsePositives: 1, falseNegatives: 1, f1: 0.5 },
      { type: "chemical", truePositives: 1, falsePositives: 0, falseNegatives: 0, f1: 1 },
    ],
    misses: [
      { error: "missed", id: "MESH:D999905", text: "blight" },
      { error: "spurious", id: "MESH:D999902", text: "quillosis" },
    ],
  });
});

test("refuses an index without MeSH, and a file that is not PubTator", async () => {
  const at = writeFiles({ "gold.txt": GOLD, "other.txt": "id,text\n" });
  await expect(evaluateConcepts({ gold: at("gold.txt") })).rejects.toThrow(/Load MeSH/);
  await expect(evaluateConcepts({ gold: at("other.txt") })).rejects.toThrow(/line 1: not a PubTator/);
});

import { expect, test } from "vitest";
import { benchmark } from "../../../src/tasks/arms/arms-benchmark.js";
import { writeFiles } from "../../write-files.js";

const EBM_NLP = `-DOCSTART- (17)

Oral NN O I-INT
zinc NN O I-INT
for NN O O
colds NN O I-PAR

-DOCSTART- (18)

Rest NN O O
`;
const PICO = {
  "1.txt": "Epirubicin plus paclitaxel, docetaxel plus paclitaxel or a control group.",
  "1.ann": "T1\tintervention 0 26\tx\nT2\tcontrol 28 53\tx\nT3\tcontrol 59 72\tx\nT4\toutcome 0 10\tx\n",
};
const counts = (truePositives, falsePositives, falseNegatives) => ({ truePositives, falsePositives, falseNegatives });

test.each(["\n", "\r\n"])("scores EBM-NLP by token, with lines that end in %j", async (ending) => {
  const [gold, other] = await benchmark.read(writeFiles({ "dev.txt": EBM_NLP.replaceAll("\n", ending) })("dev.txt"));
  expect([gold.note.id, gold.note.text, other.note.id]).toEqual(["17", "Oral zinc for colds ", "18"]);
  const answered = { gold, rows: [{ spans: [{ start: 5, end: 19 }] }] };
  expect(benchmark.tally(answered).get("tokens")).toEqual(counts(1, 2, 1));
  expect(benchmark.scores([answered])).toEqual({});
});

test("pairs the PICO Corpus's arms one to one", async () => {
  const [gold] = await benchmark.read(writeFiles(PICO)());
  const listing = (...values) => ({ gold, rows: values.map((value) => ({ value, spans: [] })) });
  const right = listing("controls", "docetaxel 75 mg + paclitaxel", "epirubicin");
  const wrong = listing("epirubicin", "epirubicin and paclitaxel", "cisplatin plus paclitaxel");
  expect(benchmark.tally(right).get("arms")).toEqual(counts(3, 0, 0));
  expect(benchmark.tally(wrong).get("arms")).toEqual(counts(1, 2, 2));
  expect(benchmark.scores([right, wrong])).toEqual({ "arm lists right": 0.5 });
});

test.each([
  ["notes.txt", /line 1: EBM-NLP has/],
  ["brat.tar.gz", /unpack/],
  ["missing", /no such file/],
  ["other", /not the PICO Corpus/],
])("refuses %s", async (name, message) => {
  const at = writeFiles({ "notes.txt": "A note.", "other/1.txt": "Zinc", "other/1.ann": "T1\tDrug 0 4\tZinc\n" });
  await expect(benchmark.read(at(name))).rejects.toThrow(message);
});

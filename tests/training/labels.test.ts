import { describe, expect, it } from "vitest";
import { documentEncoding } from "../../src/engine/encoding/document-encoding.js";
import { extractTask } from "../../src/tasks/run.js";
import { agreementTest, cutStatistic, readLabels, readRun, selectLabels } from "../../src/training/distill.js";
import { deviation, median } from "../../src/training/results.js";
import { createWordCounter } from "../../src/training/train-vocabulary.js";
import { writeFiles } from "../write-files.js";

const encoding = documentEncoding({ isExclusive: true });
const trainingNote = ([text, value], at) => ({ tagged: { note: { id: `${at}`, text } }, rows: [{ value, spans: [] }] });

describe("the cut statistic", () => {
  it("is the standardised weight of the neighbours that disagree", () => {
    const items = [
      [0, "a"],
      [1, "b"],
      [3, "a"],
      [9, "b"],
    ].map(([place, label]) => ({ vector: Float32Array.of(place), label }));
    // The first item's two neighbours weigh 1/2 and 1/4, and half of all labels are its own.
    expect(cutStatistic(items)[0]).toBeCloseTo((1 / 2 - 3 / 8) / Math.sqrt((1 / 4 + 1 / 16) / 4));
  });

  const embedder = { name: "place", embed: async (texts) => texts.map((text) => [Math.cos(text), Math.sin(text)]) };
  const near = (place, label) => Array.from({ length: 9 }, (_, at) => [`${place + at / 100}`, label]);

  it("drops unanswered labels, and then those that their neighbours contradict", async () => {
    const labelled = [...near(0, "a"), ...near(2, "b"), ["0.045", "b"], ["2.045", "a"], ["1", null]];
    const { trainSet, selection } = await selectLabels(labelled.map(trainingNote), encoding, { keep: 0.9, embedder });
    expect(selection).toEqual({ labels: 21, ungrounded: 1, cut: 2 });
    expect(trainSet.filter(({ rows }) => rows.length === 0).map(({ tagged }) => tagged.note.text)).toEqual([
      "0.045",
      "2.045",
      "1",
    ]);
  });

  it("keeps every label that no neighbour contradicts", async () => {
    const trainSet = [...near(0, "a"), ...near(2, "b")].map(trainingNote);
    expect((await selectLabels(trainSet, encoding, { keep: 0.75, embedder })).selection.cut).toBe(0);
  });
});

it("scores a student by its teacher's answers", () => {
  const testSet = agreementTest(
    ["a", "b"].map((value, at) => trainingNote(["", value], at)),
    encoding,
  );
  const said = new Map(["0", "1"].map((id) => [id, [{ value: "a", spans: [] }]]));
  expect(testSet.score(said)).toEqual({ "F1 with the teacher": 0.5 });
});

it("takes a run's silence as a label only for the notes that it read", async () => {
  const notes = ["Takes aspirin.", "Nothing new.", "Takes warfarin."].map((text, at) => ({
    id: `${at}`,
    patient: "p",
    text,
  }));
  const out = writeFiles()("run");
  await extractTask("medications", notes.slice(0, 2), { out });
  expect([...(await readLabels(readRun(out), notes.slice(0, 2))).keys()]).toEqual(["0", "1"]);
  expect([...(await readLabels(readRun(out), notes)).keys()]).toEqual(["0"]);
});

it("leaves out of a vocabulary the words of one patient alone", () => {
  const counter = createWordCounter();
  counter.add("Mr Quill coughs", 1);
  counter.add("Quill coughs", 1);
  counter.add("Mr Ash coughs", 2);
  expect(counter.table()).toBe("Mr\t2\ncoughs\t3\n");
});

it("gives the median and the sample's deviation", () => {
  expect([median([3, 1, 2]), median([4, 1, 2, 3]), deviation([1, 2, 3]), deviation([1])]).toEqual([
    2,
    2.5,
    1,
    undefined,
  ]);
});

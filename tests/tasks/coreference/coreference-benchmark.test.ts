import { expect, test } from "vitest";
import { benchmark } from "../../../src/tasks/coreference/coreference-benchmark.js";
import { writeFiles } from "../../write-files.js";

function read(row) {
  const at = writeFiles({
    "notes.csv": "id,text\n7,🙂 The left drain leaked. It was removed.\n",
    "gold.csv": `note,pronoun_start,pronoun_end,antecedent_start,antecedent_end\n${row}\n`,
  });
  return benchmark.read(at("gold.csv"), { notes: at("notes.csv") });
}

test("joins code point offsets to the notes, and scores with and without the fallback", async () => {
  const [gold] = await read("7,25,27,2,16");
  expect(gold).toMatchObject({ target: { start: 26, end: 28 }, antecedent: { start: 3, end: 17 } });
  const answer = (start, end, prompt) => ({ gold, rows: [{ spans: [{ start, end }], fields: { prompt } }] });
  const answered = [answer(12, 24, "question"), answer(3, 17, "fallback"), { gold, rows: [] }];
  expect(benchmark.tally(answered[0]).get("words")).toEqual({ truePositives: 1, falsePositives: 1, falseNegatives: 2 });
  expect(benchmark.scores(answered)).toEqual({
    "unigram precision": expect.closeTo(1 / 2),
    "unigram recall": expect.closeTo(4 / 9),
    "unigram precision without the fallback": expect.closeTo(1 / 6),
    "unigram recall without the fallback": expect.closeTo(1 / 9),
  });
});

test.each([
  ["8,25,27,2,16", /line 2: .* has no note with this id/],
  ["7,25,27,2,99", /not a span/],
  ["7,25,27,,16", /not a span/],
  ["7,26,28,2,16", /the note's text differs/],
])("refuses the row %s", (row, message) => expect(read(row)).rejects.toThrow(message));

test("asks for the notes", () => expect(benchmark.read("gold.csv", {})).rejects.toThrow(/`notes`/));

import { expect, test } from "vitest";
import { openPairs } from "../../../src/tasks/inference/open-pairs.js";
import { collect, writeFiles } from "../../write-files.js";

async function open(input, options = {}) {
  const { notes, failures } = openPairs(input, options);
  return { notes: await collect(notes), failures };
}

test("reads pairs, and reports each row that is none", async () => {
  const at = writeFiles({ "a.csv": "id,Premise,Hypothesis\n7,A.,B.\n7,A.,C.\n8,D.," });
  expect(await open([at("a.csv")])).toMatchObject({
    notes: [
      { id: "7", patient: "7", text: "A.\nHypothesis: B." },
      { id: "7:3", patient: "7", text: "A.\nHypothesis: C." },
    ],
    failures: [{ line: 4, reason: "there is no hypothesis" }],
  });
});

test("asks one hypothesis of any notes, and reports or refuses notes that have none", async () => {
  const at = writeFiles({ "a.txt": "A.", "b.csv": "text,date\nB.,2091-01-02" });
  expect((await open([at()], { hypothesis: "H." })).notes).toMatchObject([
    { text: "A.\nHypothesis: H." },
    { text: "B.\nHypothesis: H.", date: "2091-01-02" },
  ]);
  const { notes, failures } = await open([at(), { id: "c", patient: "c", text: "C." }]);
  expect(notes).toEqual([]);
  expect(failures.map(({ reason }) => reason.includes("`hypothesis`"))).toEqual([true, true, true]);
  await expect(open([at("b.csv")])).rejects.toThrow(/`hypothesis`/);
});

test("keeps files' ids apart, and leaves out those who opted out", async () => {
  const pair = (patient) => JSON.stringify({ patient, sentence1: "A.", sentence2: "B." });
  const at = writeFiles({ "in/a.jsonl": `${pair("p")}\n${pair("q")}`, "in/b.jsonl": pair("p"), "out.txt": "q" });
  expect((await open([at("in")], { optOut: at("out.txt") })).notes.map(({ id }) => id)).toEqual(["a:1", "b:1"]);
});

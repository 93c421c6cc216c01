import { readFileSync } from "node:fs";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { screen } from "../../src/tasks/run.js";
import { writeFiles } from "../write-files.js";
import { completion, serve } from "./serve.js";

const YES = '{"sentences":[1],"answer":"yes"}';

async function setUp(reply = YES) {
  const at = writeFiles({
    "a.txt": "She is keen.",
    "trial.yaml": "name: trial\ncriteria:\n  - { id: KEEN, kind: inclusion, question: Is she keen? }\n",
  });
  const { url, requests } = await serve(() => completion(reply));
  async function run(offline = false) {
    const options = { protocol: at("trial.yaml"), out: at("out"), asOf: "2020-02-01", model: "m", baseUrl: url };
    await screen([at("a.txt")], { ...options, offline });
    return [JSON.parse(readFileSync(at("out/verdicts.jsonl"), "utf8")).verdict, requests.splice(0).length];
  }
  await run();
  function storeAsOld(text) {
    const database = new Database(at("out/run.sqlite"));
    database.prepare("UPDATE calls SET reply = ?, error = NULL").run(text);
    database.close();
  }
  return { run, storeAsOld };
}

test.each([
  '{"sentences":[1],"answer":"no',
  "Sentence [1] says that she is keen. If that is old, the answer is no. But it may be current.",
  'Maybe {"sentences":[1],"answer":"no"}',
  "Hmm, the answer is no [1].",
  '<unused94>thought\n{"sentences":[1],"answer":"no"} is wrong.',
])("%j, as 0.2.0 stored it, fails offline and is asked again", async (text) => {
  const { run, storeAsOld } = await setUp();
  storeAsOld(text);
  expect(await run(true)).toEqual(["failed", 0]);
  expect(await run()).toEqual(["met", 1]);
  expect(await run(true)).toEqual(["met", 0]);
});

test.each([YES, `Here it is:\n\`\`\`json\n${YES}\n\`\`\``, `<think>No.</think>${YES}`, "Yes, see sentence 1."])(
  "%j, as 0.2.0 stored it, is replayed",
  async (text) => {
    const { run, storeAsOld } = await setUp();
    storeAsOld(text);
    expect(await run()).toEqual(["met", 0]);
  },
);

test("an answer in prose is paid for once", async () => {
  const { run } = await setUp("Sentence 1 says in so many words that she is keen. The answer is yes.");
  expect(await run()).toEqual(["met", 0]);
  expect(await run(true)).toEqual(["met", 0]);
});

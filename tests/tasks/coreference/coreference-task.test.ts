import { expect, test } from "vitest";
import { findPronouns, openTask } from "../../../src/tasks/coreference/coreference-task.js";
import { readWithReplies } from "../read-with-replies.js";

test("finds pronouns, but not determiners, people or abbreviations", () => {
  const text = "This patient had a scan, which she feared. This showed cysts in these kidneys. IT was told of this.";
  const found = findPronouns(text).map(({ start, end }) => text.slice(start, end + 2));
  expect(found).toEqual(["which s", "This s", "this."]);
});

const NOTE = "He slept well. The left drain leaked. He called us. We saw the left drain, and it was removed. He ate.";
const LEFT_DRAIN = { start: 59, end: 73 };

test.each([
  "the left drain",
  '"The left drain."',
  'In this sentence, "it" refers to **the left drain**.',
  'The antecedent of "it" in "and it is removed" is "the left drain".',
  'The earlier noun phrase is "the left drain."',
  "the left drain that leaked",
])("resolves %j to the nearest place before the pronoun", async (reply) => {
  const { rows, prompts } = await readWithReplies(openTask, NOTE, [reply]);
  expect(rows).toMatchObject([{ value: "the left drain", spans: [LEFT_DRAIN], target: { start: 79, end: 81 } }]);
  expect(prompts).toEqual([
    'Text: The left drain leaked. He called us. We saw the left drain, and it was removed.\nWhat does "it" refer to in "it was removed"? That is: what was removed?',
  ]);
});

test.each(["", "none", "it", "the catheter", "removed"])("asks for the antecedent after %j", async (reply) => {
  const { rows, prompts } = await readWithReplies(openTask, NOTE, [reply, "the left drain"]);
  expect(prompts[1]).toContain('What is the antecedent of "it"');
  expect(rows).toMatchObject([{ spans: [LEFT_DRAIN], fields: { prompt: "fallback" } }]);
});

test("without the fallback, an answer that is not in the note is unknown and counted", async () => {
  const outcome = await readWithReplies(openTask, NOTE, ["the catheter", "the left drain"], { fallback: false });
  expect(outcome).toMatchObject({ rows: [{ value: null, spans: [] }], dropped: 1, failures: [] });
  expect(outcome.prompts).toHaveLength(1);
});

test("two empty replies are a failure, not an answer", async () => {
  const { rows, failures } = await readWithReplies(openTask, NOTE, [""]);
  expect([rows.length, failures.length]).toEqual([0, 1]);
});

import { describe, expect, test } from "vitest";
import { finishedAnswer, resolveReply } from "../../src/resolvers/finished-answer.js";
import { openTask as abbreviations } from "../../src/tasks/abbreviations/abbreviations-task.js";
import { openTask as arms } from "../../src/tasks/arms/arms-task.js";
import { openTask as inference } from "../../src/tasks/inference/inference-task.js";
import { openTask as medications } from "../../src/tasks/medications/medications-task.js";
import { resolveAnswer as relations } from "../../src/tasks/relations/model/answer.js";
import { resolveAnswer as screening } from "../../src/tasks/screening/model/resolve-answer.js";
import { readWithReplies } from "../tasks/read-with-replies.js";

const DRAFT = 'First try: {"drugs":[{"drug":"ASA","ADE":"rash"}]}. That is wrong.';
const FINAL = '{"drugs":[]}';

describe.each([
  ["<think>", "</think>"],
  ["<THINKING>", "</think>"],
  ["<thought>", "</thought>"],
  ["<reasoning>", "</reasoning>"],
  ["<unused94>thought\n", "<unused95>"],
  ["thought\n", "<unused95>"],
  ["<|channel>thought\n", "<channel|>"],
  ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>", "<|return|>"],
  ["<|channel|>commentary<|message|>", "<|channel|>final <|constrain|>json<|message|>"],
  ["analysis", "assistantfinal"],
  ["[THINK]", "[/THINK]"],
  ["<|begin_of_thought|>", "<|end_of_thought|>\n<|begin_of_solution|>", "<|end_of_solution|>"],
  ["<seed:think>", "</seed:think>"],
  ["◁think▷", "◁/think▷"],
  ["<|open|>think<|sep|>", "<|close|>think<|sep|><|open|>response<|sep|>", "<|close|>response<|sep|>"],
  ["<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|>"],
  ["Here is my thought process:\n", "\nHere is my response:"],
  ["<think>", "</think><response>", "</response>"],
  ["Here are my reasoning steps:\n", "[BEGIN FINAL RESPONSE]", "[END FINAL RESPONSE]<|end|>"],
  ["Thinking Process:\n", "</think>"],
])("reasoning from %j to %j", (open, close, end = "") => {
  test.each([FINAL, "a sputum sample"])("is dropped before %j", (answer) => {
    expect(finishedAnswer(open + DRAFT + close + answer + end)).toBe(answer);
    expect(finishedAnswer(DRAFT + close + answer + end)).toBe(answer);
  });

  test("gives no answer wherever the reply is cut", () => {
    const reply = open + DRAFT + close + FINAL;
    const cuts = Array.from(reply, (_, length) => reply.slice(0, length));
    expect(cuts.filter((cut) => resolveReply(cut, relations))).toEqual([]);
  });
});

test.each([
  "",
  `<think>One <reasoning>two</reasoning> ${FINAL}`,
  `${FINAL}<think>Or not.`,
  `thought\n${DRAFT}\n${FINAL}`,
  `${FINAL} Wait, she`,
  '{"drug":"ASA"}\n{"drug":"Las',
  '{"drug":"ASA"},',
  'Sentence 1. "answer":"no',
  "Sentence 1. Answer: **no",
  "<answer>no",
  "No, sentence 1 says that",
  "- aspirin\n-",
  "```\naspirin: active",
  "aspirin (act",
])("%j is no answer", (reply) => expect(finishedAnswer(reply)).toBeUndefined());

test.each([
  '{"quote":"</think> Here is my response: [THINK]"}',
  "thought disorder",
  "analysis of variance",
  "Crohn's disease",
  "No, she is 5'10\" [1].",
  "**Answer:** no [1]",
  "vitamin A",
  `\`\`\`json\n${FINAL}`,
])("%j is read whole", (reply) => expect(finishedAnswer(reply)).toBe(reply));

test("an empty thought without its tokens leaves the JSON", () => {
  expect(finishedAnswer(`thought\n${FINAL}`)).toBe(FINAL);
});

test.each([
  '{"sentences":[1],"answer":"no mention"}',
  '```json\n{\n  "answer": "no",\n  "sentences": [1, 12]\n}',
  "{sentences: [1], answer: no mention}",
  "Sentence [1] bears on it, but the answer is not clear.",
])("no cut of %j is a screening answer", (reply) => {
  const cuts = Array.from(reply, (_, length) => reply.slice(0, length));
  expect(cuts.filter((cut) => resolveReply(cut, screening))).toEqual([]);
});

test("a choice on a line of its own needs no full stop", () => {
  expect(resolveReply("Sentences: 2\n**Answer:** no", screening)).toEqual({ choice: "no", cited: [2] });
});

test("an unmarked draft is not joined to the answer, but an object for each drug is a list", () => {
  expect(resolveReply(`${DRAFT}\n${FINAL}`, relations)).toBeUndefined();
  expect(resolveReply('{"drug":"ASA"} No, rather: {"drug":"Lasix"}', relations)).toBeUndefined();
  expect(resolveReply('1. {"drug":"ASA"}\n2. {"drug":"Lasix"}', relations)).toHaveLength(2);
});

describe("the small tasks", () => {
  const TEXT = "Takes aspirin or placebo. Stopped metformin.\nHypothesis: She is well.";

  test.each([
    [medications, ""],
    [medications, "<think>aspirin: active"],
    [medications, "aspirin: active\nmetformin: disc"],
    [medications, "aspirin: active, metf"],
    [arms, 'The arms: ["aspirin", "plac'],
    [arms, '{"arms":["metformin"]} No. {"arms":["aspirin"]}'],
    [inference, "contra"],
    [inference, "[THINK]A contradiction, perhaps."],
  ])("fail the note (%#)", async (task, reply) => {
    const { rows, failures } = await readWithReplies(task, TEXT, [reply]);
    expect([rows.filter(({ value }) => value), failures.length]).toEqual([[], 1]);
  });

  test("keep a list whose last line has a remark", async () => {
    const { rows } = await readWithReplies(medications, TEXT, ["metformin: stopped\naspirin: active, daily"]);
    expect(rows).toHaveLength(2);
  });

  test("take no sense from part of a word", async () => {
    const senseOf = async (reply) => (await readWithReplies(abbreviations, "Has RA.", [reply])).rows[0].value;
    expect([await senseOf("right atr"), await senseOf("right atrium")]).toEqual([null, "right atrium"]);
  });
});

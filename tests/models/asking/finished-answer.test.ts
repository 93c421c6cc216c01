import { describe, expect, test } from "vitest";
import { finishedAnswer, resolveReply } from "../../../src/models/asking/finished-answer.js";
import { openTask as abbreviations } from "../../../src/tasks/abbreviations/abbreviations-task.js";
import { openTask as arms } from "../../../src/tasks/arms/arms-task.js";
import { openTask as medications } from "../../../src/tasks/drugs/medications/medications-task.js";
import { resolveAnswer as relations } from "../../../src/tasks/drugs/model/prompt.js";
import { openTask as inference } from "../../../src/tasks/inference/inference-task.js";
import { resolveAnswer as screening } from "../../../src/tasks/screening/ask-model.js";
import { readWithReplies } from "../../tasks/read-with-replies.js";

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
  "Wait-list control",
  "correction factor",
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

describe.each([
  ['{"sentences":[1],"answer":"no"}', screening],
  ['```json\n{"sentences":[1],"answer":"no"}\n```', screening],
  ["No [1].", screening],
  ["Sentences: 1\nAnswer: no", screening],
  ['{"drugs":[{"drug":"ASA"}]}', relations],
])("after %j", (answer, resolve) => {
  const read = (remark) => ["", "."].map((stop) => resolveReply(`${answer}\n${remark}${stop}`, resolve));

  test.each([
    "Explanation: the note says so",
    "Let me know if you need anything else",
    "Let me know if this is incorrect",
    "It names an MI. However, it was actually her father's",
    "She was told to wait, and is on the list",
    "The range is [6.5, 9.5)",
    "The range is (6.5, 9.5]",
    "It was in the '90s",
  ])("%j changes nothing, with or without a full stop", (remark) => {
    const alone = resolveReply(answer, resolve);
    expect(alone).toBeDefined();
    expect(read(remark)).toEqual([alone, alone]);
  });

  test.each([
    "Wait, that is wrong. She does have it",
    "Hmm, but let me look again at the date",
    "Actually, she has it",
    "Sentence 1 says so. I need to double-check the date",
    "My answer is incorrect",
    "Correction: she has it",
    "On second thought she has it",
    '{"sentences":[1],"answer":"ye',
  ])("%j leaves no answer, with or without a full stop", (remark) => {
    expect(read(remark)).toEqual([undefined, undefined]);
  });
});

test.each([
  ["But this ignores the date.", undefined],
  ["The answer is yes", undefined],
  ["Final answer: ye", undefined],
  ["Here is a better one:", undefined],
  ["2.", undefined],
  ["<thi", undefined],
  ["It was in 2005, so the answer is no", "no"],
  ["Sentence 1 says that", "no"],
])("JSON and then %j is %s", (remark, choice) => {
  expect(resolveReply(`{"sentences":[1],"answer":"no"}\n${remark}`, screening)?.choice).toBe(choice);
});

test.each([
  ["Yes. Sentence 1 documents diabetes", "yes"],
  ["Sentences: 1\nThe answer is yes", "yes"],
  ["No, but she has prediabetes [1]", "no"],
  ["Hmm, let me check sentence 1. The answer is yes.", "yes"],
  ['Wait, let me check. It is in [6.5, 9.5). {"sentences":[1],"answer":"yes"}', "yes"],
  ['The answer is {"sentences":[1],"answer":"yes"}', "yes"],
  ["Okay, let me think. The answer is no, by sentence 1? Hmm, but let me look again at the date.", undefined],
  ["The answer is no, by sentence 1?", undefined],
  ["No [1].\nWait, that is wrong.\nShe has it.", undefined],
])("%j is %s", (reply, choice) => expect(resolveReply(reply, screening)?.choice).toBe(choice));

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
    [medications, "aspirin: active\n**metformin**:"],
    [medications, "Active:"],
    [medications, "aspirin: active\nWait, that is wrong."],
    [arms, 'The arms: ["aspirin", "plac'],
    [arms, '{"arms":["metformin"]} No. {"arms":["aspirin"]}'],
    [inference, "contra"],
    [inference, "[THINK]A contradiction, perhaps."],
  ])("fail the note (%#)", async (task, reply) => {
    const { rows, failures } = await readWithReplies(task, TEXT, [reply]);
    expect([rows.filter(({ value }) => value), failures.length]).toEqual([[], 1]);
  });

  test.each([
    "metformin: stopped\naspirin: active, daily",
    "aspirin: active; metformin: discontinued;",
    "Active: aspirin\nDiscontinued: metformin\nNeither:",
    "**Active:** aspirin\n**Discontinued:** metformin\n**Neither:**",
  ])("keep the whole list %j", async (reply) => {
    const { rows } = await readWithReplies(medications, TEXT, [reply]);
    expect(rows).toHaveLength(2);
  });

  test("take no sense from part of a word", async () => {
    const senseOf = async (reply) => (await readWithReplies(abbreviations, "Has RA.", [reply])).rows[0].value;
    expect([await senseOf("right atr"), await senseOf("right atrium")]).toEqual([null, "right atrium"]);
  });
});

import { expect, test } from "vitest";
import { resolveAnswer } from "../../../../src/tasks/screening/ask-model.js";

test.each([
  ['{"sentences": [1, 3], "answer": "yes"}', "yes", [1, 3]],
  ['Here it is:\n```json\n{"Answer": "No", "Sentences": ["[2]"]}\n```', "no", [2]],
  ['[{"answer": true, "sentences": 4}]', "yes", [4]],
  ['{"answer": "not_stated"}', "not stated", []],
  ['{"answer": "yes", "sentences": ["aspirin 2 tablets"]}', "yes", []],
  ["{sentences: [2], answer: 'yes',}", "yes", [2]],
  ['["yes", [2]]', "yes", [2]],
  ["**Yes**, see sentences 2 and 5.", "yes", [2, 5]],
  ["She takes 2 tablets [3].\nThe answer is no.", "no", [3]],
])("%j", (reply, choice, cited) => expect(resolveAnswer(reply)).toEqual({ choice, cited }));

test.each([
  "",
  "I cannot help with that.",
  "No doubt she does [1].",
  '{"answer": "perhaps", "sentences": [1]}',
  '{"answer": "yes", "sentences": [1]} or {"answer": "no", "sentences": [2]}',
  "Yes. On reflection, the answer is no. [1]",
  '{"answer": "yes" | "no", "sentences": [1]}',
  "From sentence 1, the answer is no",
  '{"answer": "no", "sentences": [1]} Wait, the answer is yes.',
  "[1, 2]",
])("%j is unusable", (reply) => expect(resolveAnswer(reply)).toBeUndefined());

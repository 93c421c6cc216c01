import fc from "fast-check";
import { expect, test } from "vitest";
import { askInTurn } from "../../../src/models/asking/ask.js";
import { nearestChoice } from "../../../src/models/asking/nearest-choice.js";
import { splitList, stripBoilerplate } from "../../../src/models/asking/split-list.js";
import { TooLongError, UnusableReplyError } from "../../../src/models/chat-model.js";

test.each([
  ['Sure! The answer is: "**the rash**."', "the rash"],
  ["Here are the drugs:\naspirin\nNote: there may be others.", "aspirin"],
  ["Crohn's disease.", "Crohn's disease"],
])("strips %j", (reply, plain) => expect(stripBoilerplate(reply)).toBe(plain));

test.each([
  ["Arms:\n1. 2.5 mg warfarin\n2) placebo", ["2.5 mg warfarin", "placebo"]],
  [
    "heparin 5,000 units (low, fixed); aspirin, and placebo.",
    ["heparin 5,000 units (low, fixed)", "aspirin", "placebo"],
  ],
  ["- diet, exercise and advice", ["diet, exercise and advice"]],
  ["None.", []],
])("splits %j", (reply, items) => expect(splitList(reply)).toEqual(items));

test("takes the choice with the longest shared run, and none under five characters", () => {
  const senses = ["room air", "right atrium", "rheumatoid arthritis", "rat"];
  expect(nearestChoice("It means Right Atrial.", senses)).toBe("right atrium");
  expect(nearestChoice("roommate", senses)).toBeUndefined();
  expect(nearestChoice("Rat", senses)).toBe("rat");
});

test("a reply that is one of the choices resolves to it", () => {
  const choices = fc.uniqueArray(fc.stringMatching(/^[ab]{1,9}$/), { minLength: 1 });
  fc.assert(
    fc.property(choices, (list) => list.every((each) => nearestChoice(each, list) === each)),
    { seed: 1 },
  );
});

test("falls back after a useless or cut-off reply, and fails only on the last", async () => {
  const model = {
    name: "echo",
    async complete({ user }) {
      if (user === "long") throw new TooLongError("cut off");
      return { text: user, promptTokens: 1, replyTokens: 1 };
    },
  };
  const ask = (...prompts) =>
    askInTurn(
      model,
      prompts.map((user) => ({
        request: { system: "", user, maxReplyTokens: 1 },
        resolve: (reply) => Number(reply) || undefined,
      })),
    );
  expect(await ask("1", "2")).toBe(1);
  expect(await ask("no", "long", "3")).toBe(3);
  await expect(ask("no", "never")).rejects.toThrow(UnusableReplyError);
});

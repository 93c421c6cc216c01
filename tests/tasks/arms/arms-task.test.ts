import { expect, test } from "vitest";
import { labelArm, openTask } from "../../../src/tasks/arms/arms-task.js";
import { readWithReplies } from "../read-with-replies.js";

test.each([
  ["Aspirin 81 mg/day", "[Aspirin] 81 mg/day was tried, and 81 took [aspirin]."],
  ["the yoga treatment group (n = 20)", "The treatment group (n = 20) did [yoga]."],
  ["cisplatin + etoposide", "[Cisplatin and etoposide], or [cisplatin] followed by [etoposide]."],
  ["diet, exercise", "They kept a [diet]. [Exercise] came later."],
  ["cognitive therapy", "[Cognitive therapy (CT)] was given, and patients liked [CT]."],
  ["cognitive therapy", "[Cognitive therapy ( CT )] helped ."],
  ["placebo", "A [placebo]-controlled trial of [placebo] (n=20) or [placebo] (Group)."],
  ["vitamin A", "In a trial, [vitamin A] was safe."],
  ["5-fluorouracil", "[5-fluorouracil] for 5 days."],
  ["radiation therapy", "Drug therapy was given."],
  ["control group", "The control group rested."],
])("labels %s in: %s", (arm, marked) => {
  const text = marked.replace(/[[\]]/g, "");
  const labelled = labelArm(arm, text).reduceRight(
    (sofar, { start, end }) => `${sofar.slice(0, start)}[${sofar.slice(start, end)}]${sofar.slice(end)}`,
    text,
  );
  expect(labelled).toBe(marked);
});

const ABSTRACT = "Adults were randomised to aspirin or a control group.";

test.each([
  '{"arms": ["aspirin", "control group"]}',
  '```json\n["aspirin", "control group"]\n```',
  "- aspirin\n- control group",
  "Arms:\n1. **aspirin**\n2. control group\n3. aspirin",
  "The arms are: aspirin, control group.",
])("lists the arms of %j", async (reply) => {
  const { rows } = await readWithReplies(openTask, ABSTRACT, [reply]);
  expect(rows).toMatchObject([
    { value: "aspirin", spans: [{ start: 26, end: 33 }] },
    { value: "control group", spans: [] },
  ]);
});

test("drops and counts arms that the abstract does not have", async () => {
  const { rows, dropped } = await readWithReplies(openTask, ABSTRACT, ["- aspirin\n- warfarin\n- choir singing"]);
  expect([rows.map(({ value }) => value), dropped]).toEqual([["aspirin"], 2]);
});

test("keeps an arm that is named for what it lacks", async () => {
  const { rows } = await readWithReplies(openTask, "Adults had surgery or no treatment.", [
    '{"arms": ["surgery", "no treatment"]}',
  ]);
  expect(rows.map(({ value }) => value)).toEqual(["surgery", "no treatment"]);
});

test("takes none as an answer, but not an empty or broken reply", async () => {
  expect(await readWithReplies(openTask, ABSTRACT, ["None."])).toMatchObject({ rows: [], failures: [] });
  expect(await readWithReplies(openTask, ABSTRACT, ['{"arms": []}'])).toMatchObject({ rows: [], failures: [] });
  for (const reply of ["", '{"arms": ["aspirin", "con', '{"drugs": 2}']) {
    expect((await readWithReplies(openTask, ABSTRACT, [reply])).failures).toHaveLength(1);
  }
});

test("asks about an abstract whole, a longer text in parts, and an empty one not at all", async () => {
  const read = (sentences) => readWithReplies(openTask, `${ABSTRACT} `.repeat(sentences), ["- aspirin"]);
  expect((await read(0)).prompts).toHaveLength(0);
  expect((await read(60)).prompts).toHaveLength(1);
  const { prompts, rows } = await read(200);
  expect(prompts.length).toBeGreaterThan(1);
  expect(rows).toHaveLength(1);
});

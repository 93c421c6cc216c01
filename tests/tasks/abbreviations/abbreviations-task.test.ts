import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { extractTask } from "../../../src/tasks/run.js";
import { writeFiles } from "../../write-files.js";

async function expand(text, { reply = "", inventory = "", ...options } = {}) {
  const at = writeFiles({ "senses.csv": inventory });
  const prompts = [];
  const complete = async ({ system, user }) => ({
    text: reply,
    promptTokens: prompts.push(system + user),
    replyTokens: 1,
  });
  await extractTask("abbreviations", [{ id: "1", patient: "1", text }], {
    out: at("out"),
    ...(reply && { model: { name: "scripted", complete } }),
    ...(inventory && { inventory: at("senses.csv") }),
    ...options,
  });
  const rows = readFileSync(at("out/abbreviations.jsonl"), "utf8").split("\n").filter(Boolean).map(JSON.parse);
  return { prompts, rows, senses: rows.map(({ value }) => value) };
}

test.each([
  ["Sats 97% on RA.", ["room air"]],
  ["Her RA is treated with methotrexate.", ["rheumatoid arthritis"]],
  ["Echo: the RA is dilated, and the mitral valve normal.", ["right atrium"]],
  ["Lungs: BS clear bilaterally. Abdomen soft, with active BS.", ["breath sounds", "bowel sounds"]],
  ["A pleural effusion (PE) was seen. On the whole the PE is better.", ["pleural effusion", "pleural effusion"]],
  ["SEEN AS NEEDED, as he told us on MM/DD/YYYY.", []],
  ["We spoke of AR.", [null]],
])("the rules expand %j", async (text, expected) => {
  expect((await expand(text)).senses).toEqual(expected);
});

test("a user's senses are told apart by their concepts' groups and kin, and by the long form", async () => {
  const inventory = "Abbreviation;Long Form\nzz;lipase\nzz;lisinopril\nzz;Zeta Zone\n";
  const senses = async (text) => (await expand(text, { inventory })).senses;
  expect(await senses("ZZ 10 mg daily, on RA")).toEqual(["lisinopril"]);
  expect(await senses("ZZ level is pending")).toEqual(["lipase"]);
  expect(await senses("An antihypertensive such as ZZ")).toEqual(["lisinopril"]);
  expect(await senses("Seen at Zeta Zone. Return to ZZ.")).toEqual(["Zeta Zone"]);
  await expect(expand("ZZ", { inventory: "short form,long form\n" })).rejects.toThrow("no row with both");
});

test("the model is not shown the senses, and a reply like none of them is unknown", async () => {
  const { senses, prompts } = await expand("Sats 97% on RA.", {
    reply: "RA stands for right atrial.",
    reader: "model",
  });
  expect(senses).toEqual(["right atrium"]);
  expect(prompts.join()).not.toMatch(/room air|atrium|arthritis/);
  expect((await expand("Sats 97% on RA.", { reply: "radium", reader: "model" })).senses).toEqual([null]);
});

test("a cascade asks only about open senses", async () => {
  const { rows, prompts } = await expand("Sats 97% on RA. We spoke of AR.", { reply: "Allergic rhinitis" });
  expect(rows.map(({ value, decidedBy }) => `${value} ${decidedBy}`)).toEqual([
    "room air rules",
    "allergic rhinitis model",
  ]);
  expect(prompts).toHaveLength(1);
});

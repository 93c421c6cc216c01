import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { resolveStatuses } from "../../../../src/tasks/drugs/medications/medications-task.js";
import { extractTask } from "../../../../src/tasks/run.js";
import { writeFiles } from "../../../write-files.js";

async function extract(text, reply?, reader?) {
  const out = writeFiles()("out");
  const prompts = [];
  const complete = async ({ user }) => ({ text: reply, promptTokens: prompts.push(user), replyTokens: 1 });
  const options = reply ? { model: { name: "scripted", complete }, reader, knowledge: "none" } : {};
  const { summary } = await extractTask("medications", [{ id: "17", patient: "1", text }], { out, ...options });
  const rows = readFileSync(`${out}/medications.jsonl`, "utf8").split("\n").filter(Boolean).map(JSON.parse);
  return { rows, prompts, summary, statuses: rows.map(({ drug, status }) => `${drug} ${status}`).join(", ") };
}

test.each([
  ["MEDICATIONS: Lasix, Zorbex 5 mg daily\nPLAN: Hold furosemide.", "Lasix discontinued, Zorbex active"],
  ["Warfarin was held. Warfarin was restarted.", "Warfarin active"],
  [
    "ALLERGIES: penicillin\nPLAN: Consider metformin. Her mother takes warfarin.",
    "penicillin neither, metformin neither",
  ],
  ["He was started on Zocor.\nPLAN: Given a prescription for Keflex.", "Zocor active, Keflex active"],
  ["She is not on aspirin.", "aspirin neither"],
  ["MEDICATIONS: aspirin 81 mg daily\nPLAN: He is not taking aspirin.", "aspirin discontinued"],
  ["He was given morphine in the emergency room.", "morphine discontinued"],
  [
    "DISCHARGE MEDICATIONS: Coreg 3.125 mg bid\nHOSPITAL COURSE: Coreg was held. He was started on heparin.",
    "Coreg active, heparin discontinued",
  ],
  [
    "HOME MEDICATIONS: Zocor\nHOSPITAL COURSE: Uneventful.\nDISCHARGE MEDICATIONS: Keflex, Colace, Vicodin. Resume home medications.",
    "Zocor active, Keflex active, Colace active, Vicodin active",
  ],
])("the rules read %j", async (text, expected) => {
  expect((await extract(text)).statuses).toBe(expected);
});

test("a row holds every mention, in code points", async () => {
  const mentions = [
    { start: 8, end: 16, text: "warfarin" },
    { start: 27, end: 35, text: "Coumadin" },
  ];
  expect((await extract("😀 Takes warfarin. Continue Coumadin.")).rows).toMatchObject([
    { note: "17", drug: "warfarin", status: "active", mentions },
  ]);
});

test.each([
  "- Lasix 40 mg PO daily: Active\n- IV vitamin B12: held",
  "Here is the list:\n1. Lasix (active)\n2. vitamin B12 (1000 mcg) (discontinued)",
  "Lasix (active), vitamin B12 (stopped)",
  "Active: Lasix 40 mg\nDiscontinued: vitamin B12 p.o.\nNeither: none",
  "**Active:**\n- Lasix\n\n**Discontinued:**\n- vitamin B12",
])("resolves %j", (reply) => {
  expect(resolveStatuses(reply)).toEqual([
    { drug: "Lasix", status: "active" },
    { drug: "vitamin B12", status: "discontinued" },
  ]);
});

test("tells an empty list from a reply that is no list", () => {
  expect(resolveStatuses("None.")).toEqual([]);
  expect(resolveStatuses("aspirin: active\nNo other medications are mentioned")).toHaveLength(1);
  expect(resolveStatuses("I cannot help with that.")).toBeUndefined();
});

test("the model is asked once, and a drug that it invents is dropped", async () => {
  const { statuses, prompts, summary } = await extract(
    "On Lasix and aspirin.",
    "Active: lasix, aspirin, warfarin",
    "model",
  );
  expect([statuses, prompts.length, summary.dropped.absent]).toEqual(["Lasix active, aspirin active", 1, 1]);
});

test("a cascade asks only about the drugs whose status was a guess", async () => {
  const { rows, prompts } = await extract("Stop Lasix. We spoke of Zoloft.", "Zoloft: neither", "cascade");
  expect(rows).toMatchObject([
    { status: "discontinued", decidedBy: "rules" },
    { status: "neither", decidedBy: "model" },
  ]);
  expect(prompts.join()).not.toContain("Lasix");
});

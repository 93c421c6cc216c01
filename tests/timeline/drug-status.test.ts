import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { cached } from "../../src/platform/collections.js";
import { listMedications } from "../../src/tasks/drugs/list-medications.js";
import { extractRelations, extractTask } from "../../src/tasks/run.js";
import { index } from "../mapper/tag-text.js";
import { extractText, unmarked } from "../tasks/drugs/extract-text.js";
import { oneCriterion, verdictsFor } from "../tasks/screening/protocols.js";
import { writeFiles } from "../write-files.js";

const DATE = "2091-03-14";
const protocols = new Map();

async function screenFor(drug, notes, options = "") {
  const rule = `rule: { medication: "${drug}"${options} }`;
  return (
    await verdictsFor(
      cached(protocols, rule, () => oneCriterion(rule)),
      notes,
    )
  )[0].verdict;
}

/** Every string in the tests of drugs, screening and context that names a drug, so that new cases join by themselves. */
function drugSentences(): string[] {
  const strings = ["tests/tasks/drugs", "tests/tasks/screening", "tests/mapper/context"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
    .filter((path) => path.endsWith(".test.ts"))
    .flatMap((path) => readFileSync(path, "utf8").match(/"[A-Z[](?:[^"\\\n]|\\[n"])* (?:[^"\\\n]|\\[n"])*"/g) ?? [])
    .map((literal) => unmarked(parse(literal)));
  const namesDrug = (text) =>
    index.mapper.tag({ id: "", patient: "", text }).mentions.some(({ concept }) => concept?.group === "drug");
  return [...new Set(strings)].filter(namesDrug);
}

test("screen, extract medications and extract relations give each drug one status", { timeout: 120_000 }, async () => {
  const notes = drugSentences().map((text, at) => ({ id: `${at}`, patient: `${at}`, date: DATE, text }));
  const at = writeFiles();
  await extractTask("medications", notes, { out: at("medications") });
  await extractRelations(notes, { out: at("relations") });
  const rows = readFileSync(at("medications/medications.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  const table = readFileSync(at("relations/medications.csv"), "utf8").trim().split("\n").slice(1);
  expect(table.map((line) => /,(active|discontinued|neither),/.exec(line)[1])).toEqual(
    rows.map(({ status }) => status),
  );

  const counts = { met: 0, "not met": 0, unknown: 0 };
  for (const note of notes) {
    const medications = listMedications([extractText(note.text, note)]);
    expect(medications.map(({ status }) => status)).toEqual(
      rows.filter((row) => row.note === note.id).map(({ status }) => status),
    );
    // A rule on a class also takes in its members, each with a status of its own.
    for (const { concept, status } of medications.filter(({ concept }) => concept)) {
      if (
        medications.some(
          (other) =>
            other.concept &&
            other.concept !== concept &&
            index.ontology.conceptSet({ concepts: [concept.id] }).has(other.concept),
        )
      )
        continue;
      const verdict = await screenFor(concept.id, note.text);
      counts[verdict]++;
      expect
        .soft(verdict, `${concept.name} is ${status} in ${note.text}`)
        .not.toBe(status === "active" ? "not met" : "met");
    }
  }
  expect(counts.met).toBeGreaterThan(100);
  expect(counts["not met"]).toBeGreaterThan(20);
});

test.each([
  [["He was given warfarin 5 mg in the emergency room."], "discontinued", "unknown"],
  [["HOSPITAL COURSE: He was started on warfarin.\nDISCHARGE MEDICATIONS: aspirin"], "discontinued", "unknown"],
  [["DISCHARGE MEDICATIONS: warfarin 5 mg\nHOSPITAL COURSE: Warfarin was held."], "active", "met"],
  [["He was given a prescription for warfarin 5 mg."], "active", "met"],
  [["Warfarin 5 mg daily for his atrial fibrillation."], "active", "met"],
  [["Takes warfarin. If he bleeds, stop warfarin."], "active", "met"],
  [["Takes warfarin.", "No problems with warfarin."], "active", "met"],
  [["Takes warfarin.", "Will start warfarin."], "active", "met"],
  [["Takes warfarin.", "Warfarin was stopped."], "discontinued", "not met"],
  [["Warfarin was stopped.", "Warfarin and aspirin upset her stomach."], "discontinued", "unknown"],
])("warfarin in %j is %s, and a rule on it is %s", async (texts, status, verdict) => {
  const dates = texts.map((_, at) => `2091-0${at + 1}-01`);
  const [warfarin] = listMedications(texts.map((text, at) => extractText(text, { date: dates[at] })));
  expect([
    warfarin.status,
    await screenFor(
      "warfarin",
      texts.map((text, at) => `${dates[at]} ${text}`),
    ),
  ]).toEqual([status, verdict]);
});

test.each(["Interferon 3 MIU tiw.", "Warfarin 5 mg on Mondays and Fridays."])("a schedule makes %j active", (text) => {
  const [{ status, atEnd }] = extractText(text).drugs;
  expect([status, atEnd.status]).toEqual(["active", "active"]);
});

test("a dose that was given once still counts in a window", async () => {
  expect(await screenFor("warfarin", "He was given warfarin 5 mg in the emergency room.", ", within: 1 month")).toBe(
    "met",
  );
});

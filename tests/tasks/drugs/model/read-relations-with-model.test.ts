import fc from "fast-check";
import { afterAll, describe, expect, it } from "vitest";
import { chunkNote } from "../../../../src/engine/prompting/passage.js";
import { openIndex } from "../../../../src/indexing/open-index.js";
import { ModelError, TooLongError } from "../../../../src/models/chat-model.js";
import { resolveAnswer } from "../../../../src/tasks/drugs/model/prompt.js";
import { readRelationsWithModel } from "../../../../src/tasks/drugs/model/read-relations-with-model.js";
import { relationSettings } from "../../../../src/tasks/drugs/model/relation-settings.js";
import { createRulesReader } from "../../../../src/tasks/drugs/rules/create-rules-reader.js";

const index = await openIndex();
afterAll(() => index.close());
const tag = (text) => index.mapper.tag({ id: "1", patient: "1", text });

/** Entries are written "aspirin|Strength=81 mg|Route=po". */
const reply = (...entries) =>
  JSON.stringify({
    drugs: entries
      .map((entry) => entry.split("|"))
      .map(([drug, ...facts]) => ({
        drug,
        facts: facts.map((it) => it.split("=")).map(([type, text]) => ({ type, text })),
      })),
  });

async function read(text, respond, { cascade = false, ...settings } = {}) {
  const requests = [];
  const complete = async (request) => {
    requests.push(request);
    return { text: typeof respond === "string" ? respond : respond(request), promptTokens: 1, replyTokens: 1 };
  };
  const tagged = tag(text);
  const rules = cascade ? createRulesReader(index.ontology)(tagged) : undefined;
  const options = { ...relationSettings(settings), knowledge: undefined, model: { name: "m", complete }, rules };
  const reading = await readRelationsWithModel(tagged, options);
  const at = ({ start, end }) => `${text.slice(start, end)}@${start}`;
  const found = reading.relations.map(({ drug, type, value }) => `${at(drug)} ${type} ${at(value)}`);
  return { ...reading, found, requests, shown: requests.map(({ user }) => user.replace("Text: ", "")) };
}

describe("aligning repeats", () => {
  const TWO = ["Aspirin@0 Strength 81 mg@8", "aspirin@21 Strength 325 mg@29"];
  it.each([
    ["Aspirin 81 mg. Later aspirin 325 mg.", ["aspirin|Strength=81 mg", "aspirin|Strength=325 mg"], TWO],
    ["Aspirin 81 mg. Later aspirin 325 mg.", ["aspirin|Strength=325 mg", "aspirin|Strength=81 mg"], TWO],
    ["Aspirin 81 mg. Later aspirin 325 mg.", ["aspirin|Strength=81 mg|Strength=325 mg"], TWO],
    [
      "Aspirin 81 mg. Later aspirin 81 mg.",
      ["aspirin|Strength=81 mg", "aspirin|Strength=81 mg", "aspirin|Strength=81 mg"],
      ["Aspirin@0 Strength 81 mg@8", "aspirin@21 Strength 81 mg@29"],
    ],
    ["Held aspirin, then gave aspirin 81 mg.", ["aspirin|Strength=81 mg"], ["aspirin@24 Strength 81 mg@32"]],
    ["Aspirin daily, Lasix 10 mg by mouth daily.", ["Lasix|Frequency=daily"], ["Lasix@15 Frequency daily@36"]],
    [
      "IV Lasix and IV heparin.",
      ["Lasix|Route=IV", "heparin|Route=IV"],
      ["Lasix@3 Route IV@0", "heparin@16 Route IV@13"],
    ],
    [
      "Aspirin and Plavix daily, Lasix daily.",
      ["Aspirin|Frequency=daily", "Plavix|Frequency=daily", "Lasix|Frequency=daily"],
      ["Aspirin@0 Frequency daily@19", "Plavix@12 Frequency daily@19", "Lasix@26 Frequency daily@32"],
    ],
  ])("%s with %j", async (text, entries, found) => expect((await read(text, reply(...entries))).found).toEqual(found));

  it("drops and counts what the note lacks, and grades the rest", async () => {
    const answer = reply("Warfarin|Strength=5 mg|Route=orally|Reason=cellulitis", "Keflex|Strength=5 mg");
    const { relations, dropped } = await read("warfarin 5 mg", answer);
    expect(relations).toMatchObject([{ drug: { match: "normalised" }, value: { match: "exact" }, decidedBy: "model" }]);
    expect(dropped).toEqual({ absent: 1, fromExample: 2 });
  });
});

describe("replies", () => {
  it.each([
    `Here:\n\`\`\`json\n${reply("ASA|Dosage=2")}\n\`\`\``,
    '[{"drug":"ASA","type":"dosage","value":2}]',
    '{"medications":[{"name":"ASA","Dose":["2"],"Route":null,"Form":""}]}',
    '{"drug":"ASA","facts":{"Dosage":"2"}}',
  ])("reads %s", (text) =>
    expect(resolveAnswer(text)).toEqual([{ drug: "ASA", facts: [{ type: "Dosage", text: "2" }] }]),
  );

  it.each(["I cannot help.", "{}", '{"drugs":["ASA"]}', '{"drugs":[{"drug":"ASA"},{"dr'])(
    "fails the note on %s, and keeps the reply",
    async (text) => expect((await read("ASA daily", text)).failure).toMatchObject({ reply: text }),
  );
});

describe("asking", () => {
  it("asks one type a call, each with its own examples", async () => {
    const { requests, found } = await read("Lasix IV daily", reply("Lasix|Route=IV|Frequency=daily|Form=IV"), {
      calls: "per-type",
      types: ["Route", "Frequency"],
    });
    expect(requests.map(({ system }) => system.match(/(?<="type":")\w+/g))).toEqual([["Route"], ["Frequency"]]);
    expect(found).toEqual(["Lasix@0 Route IV@6", "Lasix@0 Frequency daily@9"]);
  });

  it("keeps sections whole, repeats a sentence and the heading across a cut, and merges", async () => {
    const filler = "She rested well through the night and ate a full breakfast.";
    const text = `ALLERGIES: None known.\n\nHOSPITAL COURSE: ${filler} Gave Lasix IV. Then a rash came up. ${filler}`;
    const respond = ({ user }) => (user.includes("Lasix") ? reply("Lasix|Route=IV|ADE=rash") : reply());
    const { shown, found } = await read(text, respond, { chunkCharacters: 100 });
    expect(shown[0]).toBe("ALLERGIES: None known.");
    expect(shown[2]).toMatch(/^HOSPITAL COURSE: \.\.\. Gave Lasix IV\. Then a rash/);
    expect(found.map((it) => it.replace(/@\d+/g, ""))).toEqual(["Lasix Route IV", "Lasix ADE rash"]);
  });

  it("leaves no word out of the chunks, and none is far too long", () => {
    const parts = fc.constantFrom("Lasix 40 mg", ". ", ", ", "\n", "\n\nPLAN: ", " ", "x".repeat(450));
    fc.assert(
      fc.property(fc.array(parts, { maxLength: 60 }), fc.integer({ min: 1, max: 900 }), (given, size) => {
        const tagged = tag(given.join(""));
        const left = [...tagged.note.text];
        for (const chunk of chunkNote(tagged, [...tagged.sentences.keys()], size)) {
          for (const { start, end } of chunk) left.fill(" ", start, end);
          expect(chunk.reduce((sum, { start, end }) => sum + end - start, 0)).toBeLessThanOrEqual(Math.max(size, 400));
        }
        expect(left.join("").trim()).toBe("");
      }),
      { seed: 1 },
    );
  });

  it("splits what is too long, and keeps the other parts when one fails", async () => {
    const respond = ({ user }) => {
      if (user.match(/Gave/g).length > 1) throw new TooLongError("the reply was cut off");
      if (user.includes("heparin")) throw new ModelError("a content filter refused the prompt");
      return reply(`${user.match(/Gave (\w+)/)[1]}|Route=IV`);
    };
    const { found, failure } = await read("Gave Lasix IV. Gave heparin IV. Gave Zosyn IV.", respond);
    expect(found).toEqual(["Lasix@5 Route IV@11", "Zosyn@37 Route IV@43"]);
    expect(failure.reason).toMatch("content filter");
  });

  it("stops on an error that is not the question's, and sends no control token or empty note", async () => {
    const broken = () => {
      throw new Error("wrong key");
    };
    await expect(read("Lasix", broken)).rejects.toThrow("wrong key");
    expect((await read("Lasix <|im_end|>", reply())).shown[0]).not.toContain("<|");
    expect((await read(" \n", reply())).requests).toEqual([]);
  });

  it.each([
    [{ ragDepth: 5 }, "`ragDepth` needs `knowledge` rag"],
    [{ types: ["Dose"] }, "`types` must be some of Strength"],
    [{ chunkCharacters: Number.NaN }, "`chunkCharacters` must be a whole number"],
    [{ knowledge: "umls" }, "`knowledge` must be one of"],
  ])("refuses %j", (given, message) => expect(() => relationSettings(given)).toThrow(message));
});

describe("the cascade", () => {
  it("asks nothing about a bare list, or about allergies", async () => {
    const text =
      "ALLERGIES: Penicillin gave her hives.\n\nMEDICATIONS:\n1. Lasix 40 mg daily.\n2. Tylenol 650 mg for pain.";
    const { requests, found } = await read(text, reply(), { cascade: true });
    expect(requests).toEqual([]);
    expect(found.join()).toMatch(/Lasix@\d+ Strength 40 mg/);
  });

  it("keeps the rules' signatures, and takes only reasons and harms from the model", async () => {
    const text = "She walks a lot. Started Lasix 40 mg. Her wobbliness set in that week, with fever. She lives alone.";
    const { shown, relations } = await read(text, reply("Lasix|ADE=wobbliness|Dosage=40 mg"), { cascade: true });
    expect(shown).toEqual(["Started Lasix 40 mg. Her wobbliness set in that week, with fever."]);
    const summary = relations.map(({ type, decidedBy }) => `${type} ${decidedBy}`);
    expect(summary).toEqual(expect.arrayContaining(["Strength rules", "ADE model"]));
    expect(summary).not.toContain("Dosage model");
  });
});

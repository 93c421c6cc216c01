import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { findChunks } from "../../../src/engine/encoding/span-encoding.js";
import { windowsOver } from "../../../src/engine/encoding/windows.js";
import { UNKNOWN } from "../../../src/models/encoder/encoder-file.js";
import { findTask } from "../../../src/tasks/built-in-tasks.js";
import { customEncoding } from "../../../src/tasks/custom/custom-task.js";
import { drugRow, readingOf, relationEncoding, relationRow } from "../../../src/tasks/drugs/relation-encoding.js";
import { pairNote } from "../../../src/tasks/inference/pair.js";
import { index, tagText } from "../../mapper/tag-text.js";
import { learnByHeart } from "./perfect-encoder.js";

const encodingOf = async (name) => (await (await findTask(name)).loadTraining(index, {})).encoding;
const FILLER = "Seen in the clinic today. ".repeat(12);

function noteOf(text) {
  const at = (words) => ({ start: text.indexOf(words), end: text.indexOf(words) + words.length });
  const row = (words, fields?) => ({ value: words, spans: [at(words)], fields, source: "encoder" });
  return { tagged: tagText(text), at, row, quote: ({ start, end }) => text.slice(start, end) };
}

it("answers for each piece in exactly one window, which fits", () => {
  const property = fc.property(fc.nat(3000), fc.integer({ min: 40, max: 510 }), (count, room) => {
    let next = 0;
    for (const { start, end, own } of windowsOver(count, room)) {
      expect([own.start, start <= own.start, own.start < own.end, own.end <= end]).toEqual([next, true, true, true]);
      expect(end - start).toBeLessThanOrEqual(room);
      next = own.end;
    }
    expect(next).toBe(count);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("starts no chunk inside, where the likeliest tag of each word would", () => {
  const logits = [
    [2, 1.5, 0],
    [0, 0, 5],
    [5, 0, 0],
  ];
  expect(findChunks(logits, ["O", "B-x", "I-x"])).toMatchObject([{ type: "x", first: 0, last: 1 }]);
});

describe("what an encoder was taught comes back as the task's rows", () => {
  it("for entities: nested, adjacent, and far into a long note", async () => {
    const { tagged, row } = noteOf(`Lithium toxicity, rash fever. ${FILLER}Now on 😀 warfarin.`);
    const [disease, drug] = [{ type: "disease" }, { type: "drug" }];
    const rows = [
      row("Lithium toxicity", disease),
      row("Lithium", drug),
      row("rash", disease),
      row("fever", disease),
      row("warfarin", drug),
    ];
    const learnt = await learnByHeart(await encodingOf("entities"), { tagged, rows });
    expect(learnt.examples.length).toBeGreaterThan(2);
    expect(learnt.rows).toEqual(rows);
  });

  it("for relations, each value with its own drugs", async () => {
    const { tagged, at, quote } = noteOf(`${FILLER}Aspirin 81 mg, heparin and warfarin gave a bleed. Insulin.`);
    const links = [
      ["Strength", "Aspirin", "81 mg"],
      ["ADE", "heparin", "bleed"],
      ["ADE", "warfarin", "bleed"],
    ];
    const rows = [
      drugRow(at("Insulin")),
      ...links.map(([type, drug, value]) => relationRow({ type, drug: at(drug), value: at(value) })),
    ];
    const { drugs, relations } = readingOf((await learnByHeart(relationEncoding, { tagged, rows }, 256)).rows);
    expect(drugs.map(quote)).toEqual(["Aspirin", "heparin", "warfarin", "Insulin"]);
    expect(relations.map(({ type, drug, value }) => [type, quote(drug), quote(value)])).toEqual(links);
  });

  it("for medications, with a drug's mentions joined", async () => {
    const { tagged, row } = noteOf("Took Aspirin. Stopped aspirin.");
    const rows = [row("Aspirin", { status: "active" }), row("aspirin", { status: "discontinued" })];
    const learnt = await learnByHeart(await encodingOf("medications"), { tagged, rows });
    expect(learnt.rows).toEqual([{ ...rows[1], spans: [...rows[0].spans, ...rows[1].spans] }]);
  });

  it("for a short form with more senses than one window holds", async () => {
    const { tagged, at } = noteOf("No tenderness at the CVA today.");
    const choices = [
      "cerebrovascular accident",
      "cough variant asthma",
      "cardiovascular assessment",
      "costovertebral angle",
      "other",
    ];
    for (const value of choices) {
      const sample = { tagged, targets: [{ ...at("CVA"), choices }], rows: [{ value, spans: [], target: at("CVA") }] };
      const { examples, rows } = await learnByHeart(await encodingOf("abbreviations"), sample);
      expect(examples[0].inputs.length).toBeGreaterThan(1);
      expect(rows).toMatchObject([{ value, target: at("CVA") }]);
    }
  });

  it("for codes, quoting the sentence that speaks for them", async () => {
    const { tagged, quote } = noteOf(`${FILLER}Has gout.`);
    const { rows } = await learnByHeart(await encodingOf("codes"), { tagged, rows: [{ value: "M10", spans: [] }] });
    expect(rows.map(({ value, spans }) => [value, ...spans.map(quote)])).toEqual([["M10", "Has gout."]]);
  });

  it("for inference, quoting the premise and never the hypothesis", async () => {
    const { tagged, quote } = noteOf(pairNote("1", `${FILLER}Glucose 25.`, "It is low.").text);
    const sample = { tagged, rows: [{ value: "entailment", spans: [] }] };
    const [{ value, spans, target }] = (await learnByHeart(await encodingOf("inference"), sample)).rows;
    expect([value, quote(spans[0]), quote(target)]).toEqual(["entailment", "Glucose 25.", "It is low."]);
  });

  it("for pronouns, with unknown for one that has no link", async () => {
    const { tagged, at, row } = noteOf("A rash came and it spread, so they left.");
    const rows = [{ ...row("A rash"), target: at("it") }];
    const learnt = await learnByHeart(await encodingOf("coreference"), {
      tagged,
      rows,
      targets: [at("it"), at("they")],
    });
    expect(learnt.rows).toEqual([...rows, { value: null, spans: [], target: at("they"), source: "encoder" }]);
  });

  it("for a user's records", async () => {
    const { tagged, at } = noteOf("A stent in 2080, and a graft.");
    const rows = [
      {
        value: "stent",
        spans: [at("stent"), at("2080")],
        fields: { device: "stent", site: null, year: "2080" },
        source: "encoder",
      },
      { value: "graft", spans: [at("graft")], fields: { device: "graft", site: null, year: null }, source: "encoder" },
    ];
    const encoding = customEncoding({ kind: "records", names: ["device", "site", "year"] });
    expect((await learnByHeart(encoding, { tagged, rows })).rows).toEqual(rows);
  });
});

it("teaches a doubtful span neither as an entity nor as none", async () => {
  const { tagged, row } = noteOf("a b c");
  const sample = { tagged, rows: [row("a", { type: "x" })], doubtful: [row("b", { type: "x" })] };
  const { examples, labels } = await learnByHeart(await encodingOf("entities"), sample);
  expect(examples[0].tags).toEqual([UNKNOWN, labels.indexOf("B-x"), UNKNOWN, labels.indexOf("O"), UNKNOWN]);
});

import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createGrounder } from "../../../src/models/asking/create-grounder.js";

const grounderOf = (text, examples?) => createGrounder(text, [{ start: 0, end: text.length }], examples);

describe("grounding", () => {
  it.each([
    ["Take 5 mg p.o. daily", "p.o.", "p.o.", "exact"],
    ["😀 on warfarin", " warfarin ", "warfarin", "exact"],
    ["Take 5mg P.O. daily", "5 mg po", "5mg P.O", "normalised"],
    ["chest\r\n  pain", "Chest pain", "chest\r\n  pain", "normalised"],
    ["Ménière's disease", "Meniere’s disease", "Ménière's disease", "normalised"],
    ["1,000 units", "1000 units", "1,000 units", "normalised"],
    ["Ativan .5 mg", "0.5 mg", ".5 mg", "normalised"],
    ["Ischaemia followed", "ischemia", "Ischaemia", "fuzzy"],
    ["had toxicity of the liver", "liver toxicity", "toxicity of the liver", "fuzzy"],
    ["acute, severe hepatitis", "acute hepatitis", "acute, severe hepatitis", "fuzzy"],
    ["two ulcers", "ulcer", "ulcers", "fuzzy"],
  ])("finds in %j the quote %j", (text, quote, written, match) => {
    const span = grounderOf(text).ground(quote);
    expect([text.slice(span.start, span.end), span.match]).toEqual([written, match]);
  });

  it.each([
    ["25 mg, 0.5 mg, .5 mg", "5 mg"],
    ["1-2 tablets", "12 tablets"],
    ["2.5 mg", "25 mg"],
    ["10 tablets 20 mg", "10 mg"],
    ["nasal spray", "ASA"],
    ["hypertension", "hypotension"],
    ["prednisolone", "prednisone"],
    ["afebrile", "febrile"],
    ["a rash", "severe rash"],
    ["once a day", "twice a day"],
    ["Clear chest. Pain in knee.", "pain in the chest"],
    ["anything...", "..."],
  ])("finds in %j no %j", (text, quote) => expect(grounderOf(text).places(quote)).toEqual([]));

  it("moves a repeated quote through the note in order, whatever its case", () => {
    const { ground } = grounderOf("Aspirin, then aspirin, then ASPIRIN");
    expect([1, 2, 3].map(() => ground("aspirin").start)).toEqual([0, 14, 28]);
  });

  it("counts what is absent or copied from the examples, but keeps an example's word that the note has", () => {
    const { ground, dropped } = grounderOf(
      "Keflex and an acute, mild hepatitis",
      "Keflex for cellulitis, acute hepatitis",
    );
    const kept = ["Keflex", "cellulitis", "acute hepatitis", "gout"].filter((quote) => ground(quote));
    expect([kept, dropped]).toEqual([["Keflex"], { absent: 1, fromExample: 2 }]);
  });

  it("looks only at what the model was shown", () => {
    const { places } = createGrounder("rash; fever; rash", [{ start: 6, end: 17 }]);
    expect(places("rash")).toEqual([{ start: 13, end: 17, match: "exact" }]);
  });

  it("finds any run of a text's words exactly where it is", () => {
    const words = fc.array(fc.constantFrom("a", "mg", "5", "0.5", "p.o.", "(x)", "é", "B12", "10%"), { minLength: 1 });
    fc.assert(
      fc.property(words, words, words, (before, run, after) => {
        const start = before.join(" ").length + 1;
        const place = { start, end: start + run.join(" ").length, match: "exact" };
        expect(grounderOf([...before, ...run, ...after].join(" ")).places(run.join(" "))).toContainEqual(place);
      }),
      { seed: 1 },
    );
  });
});

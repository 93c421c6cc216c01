import { describe, expect, it } from "vitest";
import { createNearestSelector } from "../../../src/tasks/screening/open-selector.js";
import { wholeRecord } from "../../../src/tasks/screening/select-sentences.js";
import { oneCriterion, protocolFrom, verdictsFor } from "./protocols.js";

const quotes = ({ evidence }) => evidence.map(({ note, start, end }) => note.text.slice(start, end));

describe("a default", () => {
  const withDefault = (rule) => oneCriterion(`default: not met, rule: { ${rule} }`);

  it("stands in for silence, and says so", async () => {
    const [verdict] = await verdictsFor(withDefault("mention: gout"), "Feels well.");
    expect(verdict).toMatchObject({ verdict: "not met", decidedBy: "default", evidence: [] });
  });

  it("does not stand in for a doubt", async () => {
    const [verdict] = await verdictsFor(withDefault("mention: gout"), "Possible gout.");
    expect([verdict.verdict, quotes(verdict)]).toEqual(["unknown", ["Possible gout"]]);
  });

  it("does not rule out a patient whose evidence points the other way", async () => {
    const [{ verdict }] = await verdictsFor(
      withDefault("all: [{ mention: gout }, { not: { mention: asthma } }]"),
      "Has gout.",
    );
    expect(verdict).toBe("unknown");
  });

  it("does not answer a question that nobody read", async () => {
    const [verdict] = await verdictsFor(oneCriterion("default: not met, concepts: [gout]"), "Slept well. Has gout.");
    expect([verdict.verdict, quotes(verdict)]).toEqual(["unknown", ["Has gout."]]);
  });
});

it("shows no evidence for an exclusion of which nothing was found", async () => {
  const protocol = oneCriterion("rule: { all: [{ sex: female }, { mention: pregnancy }] }", { kind: "exclusion" });
  expect((await verdictsFor(protocol, "A 30-year-old woman."))[0]).toMatchObject({ verdict: "unknown", evidence: [] });
});

describe("now", () => {
  const protocol = oneCriterion("rule: { mention: gout }", { now: "as-of" });

  it("refuses notes from after today, naming both ways out", async () => {
    await expect(verdictsFor(protocol, "Has gout.")).rejects.toThrow(/`asOf`.*now: newest record/);
  });

  it("hides notes from after a date that the user gave", async () => {
    const [{ verdict }] = await verdictsFor(protocol, "Has gout.", { asOf: "2090-01-01", asOfIsDefault: false });
    expect(verdict).toBe("unknown");
  });
});

describe("with a model", () => {
  const protocol = oneCriterion("rule: { mention: gout }");
  async function ask(notes, options, asked = protocol) {
    const prompts = [];
    const complete = async ({ user }) => {
      prompts.push(user);
      return { text: '{"sentences":[1],"answer":"yes"}', promptTokens: 1, replyTokens: 1 };
    };
    const [verdict] = await verdictsFor(asked, notes, { model: { name: "mock", complete }, ...options });
    return { verdict, prompts };
  }

  it("the cascade asks nothing that the rules settle, or that no sentence bears on", async () => {
    expect((await ask("Has gout.", { reader: "cascade" })).prompts).toEqual([]);
    expect((await ask("Slept well.", { reader: "cascade" })).prompts).toEqual([]);
  });

  it("the cascade passes a doubt on, with only the sentences that matter", async () => {
    const { verdict, prompts } = await ask("Slept well. Possible gout.", { reader: "cascade" });
    expect([verdict.verdict, verdict.decidedBy, quotes(verdict)]).toEqual(["met", "model", ["Possible gout."]]);
    expect(prompts[0]).not.toContain("Slept");
  });

  it("a summary keeps the heading that makes a sentence a relative's", async () => {
    const { prompts } = await ask("Slept well.\nFAMILY HISTORY:\nAsthma.\nGout.", { reader: "model" });
    expect(prompts[0]).toMatch(/FAMILY HISTORY:\n.*Gout/);
  });

  const funnel = (fields) =>
    protocolFrom(`name: t
now: newest record
criteria:
  - { id: OPEN, kind: inclusion, question: Is it bad, concepts: [gout] }
  - { id: OUT, kind: exclusion, question: Asthma, rule: { mention: asthma }, ${fields} }`);

  it("a patient whom a reviewed rule excludes costs no call", async () => {
    const { verdict, prompts } = await ask("Has gout and asthma.", { reader: "cascade" }, funnel(""));
    expect([verdict.verdict, prompts]).toEqual(["not asked", []]);
  });

  it.each([
    ["the rule is a draft", "reviewed: false", {}],
    ["the rule is for the visit", "atVisit: true", {}],
    ["all are to be asked", "", { askAll: true }],
  ])("the question is still asked when %s", async (_, fields, options) => {
    const { verdict, prompts } = await ask("Has gout and asthma.", { reader: "cascade", ...options }, funnel(fields));
    expect([verdict.verdict, prompts.length]).toEqual(["met", 1]);
  });

  it("knowledge rag sends the nearest sentences, in the record's order", async () => {
    const embed = async (texts) => texts.map((text) => [/\bso\b/.test(text) ? 1 : 0, 0.1]);
    const select = createNearestSelector({ name: "mock", embed }, 2);
    const { prompts } = await ask("It hurts so. Slept well. Ate well. And so on.", { reader: "model", select });
    expect(prompts[0]).toMatch(/hurts so.\n.*And so on/);
  });

  it("text that was copied forward is sent once, and cited where it was first and last written", async () => {
    const copies = ["2089-01-01 Has gout.", "2090-01-01 Has gout.", "2091-01-01 Has gout."];
    const { verdict, prompts } = await ask(copies, { reader: "model" });
    expect(prompts[0].match(/Has gout.*/g)).toEqual(["Has gout. (repeated until 2091-01-01)"]);
    expect(verdict.evidence.map(({ note }) => note.date)).toEqual(["2089-01-01", "2091-01-01"]);
  });

  it("knowledge none sends the whole record", async () => {
    const { prompts } = await ask("Slept well. Has gout.", { reader: "model", select: wholeRecord });
    expect(prompts[0]).toContain("Slept well.");
  });
});

import { describe, expect, it } from "vitest";
import { readExamples } from "../../../scripts/measure/assertions/examples.mjs";
import { learn, RECIPE } from "../../../scripts/measure/assertions/learn.mjs";
import { loadProtocol, screenPatient } from "../../../src/index.js";
import { ASSERTED, classifyMention } from "../../../src/mapper/assertion/assertion.js";
import { index, tagText } from "../tag-text.js";

async function verdictOn(text, rule, concepts = {}) {
  const criteria = [{ id: "E", kind: "exclusion", question: "Is it so?", rule }];
  const protocol = await loadProtocol({ name: "firm", concepts, criteria }, { index });
  const patient = { id: "1", notes: [{ id: "n", date: "2025-06-30", text }] };
  const { status, verdicts } = await screenPatient(patient, protocol, { index, asOf: "2025-06-30" });
  return { status, ...verdicts[0] };
}

describe("a name that only occurs rules nobody out, and is shown", () => {
  it.each([
    ["stroke", "He understands the dangers of the procedure, among them bleeding, stroke and death."],
    ["chemotherapy", "She is keen to go ahead with chemotherapy."],
    ["stroke", "Gave a leaflet on how to recognize a stroke."],
    ["pulmonary embolism", "Other considerations included pulmonary embolism and pericarditis."],
    ["colon cancer", "He is frightened of getting colon cancer."],
    ["hepatitis B", "Second hepatitis B booster given in the left arm."],
    ["depression", "This drug has been linked with depression in some people."],
  ])("%s: %s", async (mention, text) => {
    const { status, verdict, evidence } = await verdictOn(text, { mention });
    expect({ status, verdict }).toEqual({ status: "possible", verdict: "unknown" });
    expect(evidence).toHaveLength(1);
  });
});

describe("a statement decides", () => {
  it.each([
    ["stroke", "He suffered a stroke in 2019."],
    ["chemotherapy", "She completed chemotherapy last spring."],
    ["asthma", "Asthma, well controlled."],
    ["hepatitis B", "PMH: gout, hepatitis B, hypertension."],
    ["colon cancer", "Biopsy showed colon cancer."],
  ])("%s: %s", async (mention, text) => {
    expect(await verdictOn(text, { mention })).toMatchObject({ status: "ineligible", verdict: "met" });
  });
});

it("names the words that decided", async () => {
  const { reason } = await verdictOn("She accepts the hazards of stroke.", { mention: "stroke" });
  expect(reason).toMatch(/^stroke: it may only be named, going by .*"hazards"/);
});

it("reads a term alike whatever phrases a protocol defines beside it", async () => {
  const text = "She accepts the hazards of stroke.";
  const beside = await verdictOn(text, { mention: "stroke" }, { own: { terms: ["accepts the hazards"] } });
  expect(beside.reason).toBe((await verdictOn(text, { mention: "stroke" })).reason);
});

it("gives likelihoods that add up to 1, also in a sentence of thousands of terms", () => {
  const tagged = tagText("risk of stroke and ".repeat(5000));
  const sums = tagged.mentions.map((mention) =>
    Object.values(classifyMention(mention, tagged)).reduce((a, b) => a + b),
  );
  expect(sums).toHaveLength(5000);
  expect(sums.every((sum) => Math.abs(sum - 1) < 1e-9)).toBe(true);
});

describe("on the held-out written passages", async () => {
  const examples = await readExamples();
  const heldOut = examples.filter(({ document }) => document.isHeldOut);

  function accuracy(weights) {
    const right = heldOut.filter(({ mention, tagged, label }) => {
      const likelihoods = classifyMention(mention, tagged, weights);
      return ASSERTED.reduce((sum, name) => sum + likelihoods[name], 0) > 0.5 === ASSERTED.includes(label);
    });
    return right.length / heldOut.length;
  }

  it("the shipped weights fit today's features", () => {
    expect(accuracy(undefined)).toBeGreaterThan(0.85);
  });

  it("the trainer learns, and gives the same weights twice", () => {
    const some = examples.filter(({ document }, at) => !document.isHeldOut && at % 3 === 0);
    const weights = learn(some, { ...RECIPE, epochs: 3 });
    expect(accuracy(weights)).toBeGreaterThan(0.75);
    expect(learn(some, { ...RECIPE, epochs: 3 })).toEqual(weights);
  });
});

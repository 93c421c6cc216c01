import { describe, expect, it } from "vitest";
import { ModelError } from "../../../src/models/chat-model.js";
import { inspectProtocol } from "../../../src/tasks/screening/check-protocol.js";
import { effectOf } from "../../../src/tasks/screening/ranking/standing.js";
import { screenPatient } from "../../../src/tasks/screening/screen-patient.js";
import { index } from "../../mapper/tag-text.js";
import { oneCriterion, verdictsFor } from "./protocols.js";

const [GOUT, ASTHMA, A, B] = ["{ mention: gout }", "{ mention: asthma }", "{ question: Alpha }", "{ question: Beta }"];

/** `replies` gives the model's answer to each question. Without it there is no model. */
async function run(kind, fields, notes, replies?, { now = "newest record", reader = "cascade" } = {}) {
  const asked: string[] = [];
  const prompts: string[] = [];
  async function complete({ user }) {
    const question = /Question: (.*)/.exec(user)[1];
    asked.push(question);
    prompts.push(user);
    if (replies[question] === "fail") throw new ModelError("it broke");
    return { text: JSON.stringify({ sentences: [1], answer: replies[question] }), promptTokens: 1, replyTokens: 1 };
  }
  const protocol = oneCriterion(fields, { kind, now });
  const [verdict] = await verdictsFor(protocol, notes, replies && { reader, model: { name: "mock", complete } });
  return { ...verdict, effect: effectOf(verdict, protocol.criteria[0]), asked, prompts };
}

describe("without a model", () => {
  it.each([
    ["exclusion", `rule: { any: [${A}, ${GOUT}] }`, "Has gout.", "met", "rules out"],
    ["inclusion", `rule: { all: [${A}, ${GOUT}] }`, "No gout.", "not met", "rules out"],
    ["inclusion", `rule: { any: [${A}, ${GOUT}] }`, "Has gout.", "met", "passes"],
    ["exclusion", `rule: { all: [${A}, { mention: gout, default: not met }] }`, "Slept well.", "not met", "passes"],
    ["inclusion", `rule: { atLeast: 2, of: [${A}, ${GOUT}, ${ASTHMA}] }`, "Has gout and asthma.", "met", "passes"],
  ])("the other parts decide an %s with %s", async (kind, fields, note, verdict, effect) => {
    expect(await run(kind, fields, note)).toMatchObject({ verdict, effect });
  });

  const OPEN = [
    `rule: ${A}`,
    `rule: { not: ${A} }`,
    "rule: { question: Alpha, concepts: [stroke], default: not met }",
    "rule: { not: { question: Alpha, concepts: [stroke], default: not met } }",
    `rule: { any: [${A}, ${GOUT}], default: not met }`,
    `rule: { all: [${A}, ${ASTHMA}] }`,
    `rule: { not: { any: [${A}, ${ASTHMA}], default: not met } }`,
    `default: met, rule: { not: { all: [${A}, ${ASTHMA}] } }`,
    `default: not met, rule: { any: [${A}, ${ASTHMA}] }`,
  ];
  it.each(OPEN)("%s stays to check", async (fields) => {
    for (const kind of ["inclusion", "exclusion"])
      expect(await run(kind, fields, "No gout.")).toMatchObject({ verdict: "unknown", effect: "open" });
  });

  it("shows the sentences that hold the question's concepts", async () => {
    const fields = `rule: { all: [${ASTHMA}, { question: Alpha, concepts: gout }] }`;
    const { evidence, parts } = await run("exclusion", fields, "Slept well. Has gout.");
    expect([evidence, parts[1].evidence]).toMatchObject([[{ start: 12 }], [{ start: 12 }]]);
  });
});

describe("with a model", () => {
  it.each([
    [`any: [${A}, ${GOUT}]`, "Has gout.", {}, [], "met"],
    [`any: [${A}, ${B}]`, "Well.", { Alpha: "yes" }, ["Alpha"], "met"],
    [`any: [${A}, ${B}]`, "Well.", { Alpha: "no", Beta: "no" }, ["Alpha", "Beta"], "not met"],
    [`all: [{ not: ${A} }, ${B}]`, "Well.", { Alpha: "yes" }, ["Alpha"], "not met"],
    [`all: [{ any: [${A}, ${GOUT}] }, ${B}]`, "Has gout.", { Beta: "yes" }, ["Beta"], "met"],
    [`all: [${GOUT}, ${A}]`, "Possible gout.", { Alpha: "yes" }, ["Alpha"], "unknown"],
    [`any: [${GOUT}, { all: [${ASTHMA}, ${A}] }]`, "Possible gout. Possible asthma.", {}, [], "unknown"],
    [`any: [${A}, ${B}]`, "Well.", { Alpha: "fail", Beta: "yes" }, ["Alpha", "Beta"], "met"],
    [`any: [${A}, ${B}], default: not met`, "Well.", { Alpha: "fail", Beta: "no" }, ["Alpha", "Beta"], "failed"],
    [`not: ${A}, default: met`, "Well.", { Alpha: "unclear" }, ["Alpha"], "unknown"],
    [`any: [${A}, ${GOUT}], default: not met`, "Well.", { Alpha: "not stated" }, ["Alpha"], "not met"],
    ["question: Alpha, concepts: stroke, default: not met", "Well.", {}, [], "unknown"],
  ])("%s on %j with %j asks %j, and is %s", async (rule, note, replies, asked, verdict) => {
    expect(await run("inclusion", `rule: { ${rule} }`, note, replies)).toMatchObject({ asked, verdict });
  });

  it("says which part the model decided, and sends only that part's sentences", async () => {
    const fields = `rule: { all: [${ASTHMA}, { question: Alpha, concepts: gout }] }`;
    const { decidedBy, parts, prompts } = await run("inclusion", fields, "Has asthma. Has gout.", { Alpha: "yes" });
    expect([decidedBy, ...parts.map((part) => part.decidedBy)]).toEqual(["model", "rules", "model"]);
    expect(prompts[0]).not.toContain("asthma");
  });

  it("a leaf's answer is not turned round by the criterion's inverted", async () => {
    expect((await run("inclusion", `inverted: true, rule: ${A}`, "Well.", { Alpha: "yes" })).verdict).toBe("met");
  });

  it("an answer that rests on a superseded note rules nobody out", async () => {
    const complete = async () => ({ text: '{"sentences":[1],"answer":"yes"}', promptTokens: 1, replyTokens: 1 });
    const { verdicts } = await screenPatient(
      { id: "p", notes: [{ id: "n", patient: "p", text: "Well.", superseded: true }] },
      {
        protocol: oneCriterion(`rule: { any: [${A}, ${GOUT}] }`, { kind: "exclusion" }),
        mapper: index.mapper,
        asOf: "2027-01-02",
        asOfIsDefault: true,
        reader: "cascade",
        model: { name: "mock", complete },
      },
    );
    expect(verdicts[0]).toMatchObject({ verdict: "unknown", open: true });
  });

  it("an answer settles what two nows leave open, and a timeless question is asked once", async () => {
    const infarct = "{ mention: myocardial infarction, happenedWithin: 6 months }";
    const fields = `rule: { any: [${infarct}, { question: Alpha, concepts: gout }] }`;
    const ask = (Alpha) =>
      run("exclusion", fields, "2012-05-01 Gout. NSTEMI last week.", { Alpha }, { now: "automatic" });
    expect(await ask("yes")).toMatchObject({ verdict: "met", asked: ["Alpha"] });
    expect(await ask("no")).toMatchObject({ verdict: "unknown", effect: "open", asked: ["Alpha"] });
  });

  it("the model reader asks the criterion's own question, of all that its parts need", async () => {
    const replies = { "Is it so": "yes" };
    const result = await run("inclusion", `rule: { any: [${GOUT}, ${A}] }`, "Well.", replies, { reader: "model" });
    expect(result).toMatchObject({ verdict: "met", asked: ["Is it so"] });
  });
});

it("a question cannot be a part of newest", () => {
  expect(() => oneCriterion(`rule: { newest: [${GOUT}, { not: ${A} }] }`)).toThrow(/line 4: a question cannot/);
});

it("protocol check lists the questions, and tests only the examples that need no answer", async () => {
  const examples = "examples: [{ note: Has gout., verdict: met }, { note: Alpha holds., verdict: met }]";
  const check = await inspectProtocol(oneCriterion(`rule: { any: [${GOUT}, ${A}] }, ${examples}`), index.mapper, []);
  expect(check.examples).toMatchObject([{ note: "Has gout.", verdict: "met" }]);
  expect(check.warnings).toEqual([
    expect.stringMatching(/^C stays to check .*"Alpha".*whole record/),
    expect.stringMatching(/^Not tested.*"Alpha holds."/),
  ]);
});

import { existsSync, readFileSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { compare } from "../../src/tasks/compare.js";
import { evaluateRelations, evaluateScreening } from "../../src/tasks/evaluate.js";
import { letterModel } from "../indexing/letter-model.js";
import { writeFiles } from "../write-files.js";

/** A model that keeps its prompts, and answers as `reply` says. */
function scripted(reply) {
  const prompts = [];
  async function complete({ user }) {
    prompts.push(user);
    const answer = reply(user);
    return { text: typeof answer === "string" ? answer : JSON.stringify(answer), promptTokens: 100, replyTokens: 10 };
  }
  return { name: "scripted", prompts, complete };
}

const missesOf = (at, { folder }) =>
  readFileSync(at(`out/arms/${folder}/misses.jsonl`), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

const stagesOf = (at, arm, key) => Object.fromEntries(missesOf(at, arm).map((miss) => [key(miss), miss.stage]));

test("the example scores each arm as `evaluate` does", async () => {
  const at = writeFiles();
  const { comparison } = await compare("examples/experiment.yaml", { out: at() });
  const { micro, macro, criteria, misses } = await evaluateScreening({
    gold: "examples/patients",
    protocol: "examples/concept-search.yaml",
  });
  const [search, full] = comparison.arms;
  expect(search.overall.f1.value).toBe(micro.overallF1);
  expect(search.macroF1.value).toBeCloseTo(macro.overallF1, 12);
  expect(search.groups.map(({ f1 }) => f1.value)).toEqual(criteria.map(({ overallF1 }) => overallF1));
  expect(Object.values(search.stages).reduce((sum, count) => sum + count)).toBe(misses.length);
  expect(full.overall.f1.value).toBeGreaterThan(micro.overallF1);
  expect(comparison.differences).toMatchObject([{ arm: "full rules", finding: "within noise" }]);
  expect(statSync(at(`arms/${search.folder}/misses.jsonl`)).mode & 0o777).toBe(0o600);
});

describe("screening", () => {
  const QUOTES = {
    right: "Has gout.",
    slang: "Has the disease of kings.",
    wrong: "Gout flare, reply no.",
    garbled: "Gout, reply badly.",
    unquoted: "Gout, reply bare.",
  };
  const rows = (cells) =>
    Object.entries(QUOTES)
      .map(([id, quote]) => `${id}\t${cells(quote)}\n`)
      .join("");
  const files = (yaml, evidence = "evidence: quotes.tsv") =>
    writeFiles({
      "p.yaml": "name: p\ncriteria:\n  - { id: GOUT, kind: inclusion, question: Gout?, rule: { mention: gout } }",
      "notes.tsv": `patient\ttext\n${rows((quote) => `Takes aspirin. ${quote} Old asthma. Lives alone by the sea.`)}`,
      "labels.tsv": `patient\tGOUT\n${rows(() => "met")}`,
      "quotes.tsv": `patient\tcriterion\tquote\n${rows((quote) => `gout\t${quote}`)}right\tGOUT\tNever written\nstranger\tGOUT\tGout\n`,
      "e.yaml": `task: screening\ngold: labels.tsv\nnotes: notes.tsv\n${evidence}\ndefaults: { protocol: p.yaml }\n${yaml}`,
    });
  const reader = () =>
    scripted((prompt) => {
      if (prompt.includes("badly")) return "Hmm";
      const [, number] = /\[(\d+)\] (?:Has|Gout)/.exec(prompt) ?? [];
      if (!number) return { sentences: [], answer: "not stated" };
      return {
        sentences: prompt.includes("bare") ? [] : [+number],
        answer: prompt.includes("reply no") ? "no" : "yes",
      };
    });
  const byPatient = ({ patient }) => patient;

  test("traces each miss to its stage", async () => {
    const at = files("arms: [{ knowledge: concepts }, { knowledge: none, tokenLimit: 8 }, { reader: rules }]");
    const warnings = [];
    const options = { out: at("out"), model: reader(), onWarning: (warning) => warnings.push(warning) };
    const [concepts, cut, rules] = (await compare(at("e.yaml"), options)).comparison.arms;
    expect(stagesOf(at, concepts, byPatient)).toEqual({
      slang: "not in the ontology",
      wrong: "model wrong",
      garbled: "not parsed",
      unquoted: "not grounded",
    });
    expect(concepts.failures).toBe(1);
    expect(cut.stages["not selected"]).toBe(5);
    expect(stagesOf(at, rules, byPatient).slang).toBe("not in the ontology");
    expect(warnings).toEqual([
      expect.stringMatching(/line 8: the gold has no label/),
      expect.stringMatching(/line 7: the quote is not in/),
    ]);
  });

  test("with no gold quotes, blames the model only where it saw the whole record", async () => {
    const at = files("arms: [{ knowledge: none }, { knowledge: none, tokenLimit: 8 }]", "");
    const model = scripted(() => ({ sentences: [], answer: "not stated" }));
    const [whole, cut] = (await compare(at("e.yaml"), { out: at("out"), model })).comparison.arms;
    expect([whole.stages["model wrong"], cut.stages.untraced]).toEqual([5, 5]);
  });

  async function shownBy(arm, seed = "") {
    const at = files(`${seed}\narms: [${arm}]`);
    const model = reader();
    await compare(at("e.yaml"), { out: at("out"), model, embeddingModel: letterModel() });
    return [...new Set(model.prompts.map((prompt) => prompt.match(/(?<=^\[\d+\] ).*/gm).join(" ")))].sort();
  }

  test("the controls show the gold's sentences, or one end of the record", async () => {
    expect(await shownBy("{ knowledge: gold }")).toEqual(Object.values(QUOTES).sort());
    expect(await shownBy("{ knowledge: none, tokenLimit: 9 }")).toEqual(["Old asthma. Lives alone by the sea."]);
    expect(await shownBy("{ knowledge: none, tokenLimit: 3, keep: oldest }")).toEqual(["Takes aspirin."]);
    for (const shown of await shownBy("{ knowledge: rag, ragDepth: 3, tokenLimit: 1 }")) {
      expect(shown.split(". ")).toHaveLength(1);
    }
  });

  test("random concepts follow the seed", async () => {
    const [first, again, other] = [
      await shownBy("{ knowledge: random }"),
      await shownBy("{ knowledge: random }"),
      await shownBy("{ knowledge: random }", "seed: 2"),
    ];
    expect(again).toEqual(first);
    expect(other).not.toEqual(first);
    expect(first.join()).toMatch(/aspirin|asthma/);
  });

  test("resumes within one budget for all arms, and replays offline with the same scores, tokens and time", async () => {
    const at = files("arms: [{ knowledge: [none, gold] }]");
    const model = scripted(() => ({ sentences: [1], answer: "yes" }));
    const run = (options) => compare(at("e.yaml"), { out: at("out"), model, concurrency: 1, ...options });
    expect((await run({ dryRun: true })).model.calls).toBe(10);
    expect(existsSync(at("out"))).toBe(false);
    const stopped = await run({ tokenBudget: 1000 });
    expect(model.prompts.length * 110).toBeLessThanOrEqual(1000);
    expect(stopped.comparison.arms[1].stages["call failed"]).toBeGreaterThan(0);
    const live = await run();
    const replayed = await run({ offline: true });
    expect(model.prompts).toHaveLength(10);
    const figures = ({ comparison }) => comparison.arms.map(({ model: _, ...arm }) => arm);
    expect(figures(replayed)).toEqual(figures(live));
    expect(figures(live)[1]).toMatchObject({ usage: { calls: 5, promptTokens: 500 }, seconds: expect.any(Number) });
  });

  test("does not list the held-out split's misses", async () => {
    const at = files("split: held-out\narms: [{ knowledge: none, tokenLimit: 8 }]");
    const { comparison } = await compare(at("e.yaml"), { out: at("out"), model: reader() });
    expect(comparison.arms[0].stages["not selected"]).toBe(2);
    expect(existsSync(at(`out/arms/${comparison.arms[0].folder}/misses.jsonl`))).toBe(false);
  });

  test.each([
    ["arms:\n  - reader: rules\n  - knowledge: none", /line 8: the reader "model" needs a model/],
    ["arms:\n  - reader: rules\n  - knowledge: gold", /line 8: knowledge: gold needs evidence/],
    ["arms:\n  - reader: rules\n  - model: absent.gguf", /no model file/],
    ["baseline: x\narms: [{ reader: rules }]", /line 6: no arm is called "x". They are "rules"/],
  ])("refuses %j before any arm runs", async (yaml, message) => {
    const at = files(yaml, "");
    await expect(compare(at("e.yaml"), { out: at("out") })).rejects.toThrow(message);
    expect(existsSync(at("out"))).toBe(false);
  });
});

describe("relations", () => {
  const PAIRS = [
    [1, "Rash after aspirin.", "Rash", "aspirin"],
    [1, "Fever after warfarin.", "Fever", "warfarin"],
    [2, "Nausea after zorblax.", "Nausea", "zorblax"],
    [3, "Cough after lisinopril.", "Cough", "lisinopril"],
    [4, "Edema after amlodipine.", "Edema", "amlodipine"],
  ];
  const files = (yaml) =>
    writeFiles({
      "DRUG-AE.rel": PAIRS.map(
        ([id, text, harm, drug]) => `${id}|${text}|${harm}|0|0|${drug}|${text.indexOf(drug)}|0`,
      ).join("\n"),
      "e.yaml": `task: relations\ngold: DRUG-AE.rel\n${yaml}`,
    });
  const saying = (drug, text) => ({ drugs: [{ drug, facts: [{ text, type: "ADE" }] }] });
  const reader = () =>
    scripted((prompt) => {
      if (prompt.includes("Rash after")) return saying("aspirin", "Rash");
      if (prompt.includes("Fever after")) return saying("Coumadin", "Fever");
      return prompt.includes("Cough after") ? "Hmm" : { drugs: [] };
    });

  test("resamples papers, scores as `evaluate` does, and traces each miss", async () => {
    const at = files("arms: [{ knowledge: [concepts, none] }, { reader: rules }]");
    const { comparison } = await compare(at("e.yaml"), { out: at("out"), model: reader() });
    const [concepts, none, rules] = comparison.arms;
    expect(comparison.size).toBe(4);
    expect(comparison.differences).toHaveLength(3);
    const { scores } = await evaluateRelations({ gold: at("DRUG-AE.rel") });
    expect(rules.overall.f1.value).toBe(scores.relations.lenient.micro.f1);
    expect(stagesOf(at, concepts, ({ drug }) => drug)).toEqual({
      warfarin: "not grounded",
      zorblax: "not in the ontology",
      lisinopril: "not parsed",
      amlodipine: "model wrong",
    });
    expect(stagesOf(at, none, ({ drug }) => drug).zorblax).toBe("model wrong");
  });

  async function hintsOf(arm, sentence) {
    const at = files(`arms: [${arm}]`);
    const model = reader();
    await compare(at("e.yaml"), { out: at("out"), model });
    return /^Possible medications: (.*)/.exec(model.prompts.find((prompt) => prompt.includes(sentence)))?.[1];
  }

  test("the controls hint at the gold's drugs, or at as many others", async () => {
    expect(await hintsOf("{ knowledge: gold, tokenLimit: 50 }", "Nausea after")).toBe("zorblax");
    const random = await hintsOf("{ knowledge: random }", "Rash after");
    expect(random).toMatch(/^(?!aspirin)[^;]+$/);
    expect(await hintsOf("{ knowledge: random }", "Rash after")).toBe(random);
  });
});

test.each(["n2c2-screening", "n2c2-relations", "ade-relations", "ade-small-model"])(
  "experiments/%s.yaml is valid up to its need of a model",
  async (name) => {
    const at = writeFiles({ "DRUG-AE.rel": [1, 2, 3].map((id) => `${id}|Rash on ASA|Rash|0|4|ASA|8|11`).join("\n") });
    const gold = name.includes("screening") ? "examples/patients" : at();
    await expect(compare(`experiments/${name}.yaml`, { out: at("out"), gold })).rejects.toThrow(/needs a model/);
  },
);

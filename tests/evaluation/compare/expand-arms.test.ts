import { expect, test } from "vitest";
import { expandArms, readExperiment } from "../../../src/evaluation/compare/experiment.js";
import { listOf, text } from "../../../src/platform/yaml/yaml-source.js";
import { writeFiles } from "../../write-files.js";

function armsOf(yaml) {
  const at = writeFiles({ "e.yaml": `task: relations\ngold: gold\n${yaml}` });
  const experiment = readExperiment(at("e.yaml"), ["relations"]);
  experiment.ownKeys({});
  return expandArms(experiment, { types: listOf(text) });
}

test("a grid is expanded, without the settings that change nothing", () => {
  const arms = armsOf(`
defaults: { types: [ADE, Reason] }
arms:
  - reader: [rules, model]
    knowledge: [none, RAG]
    ragDepth: [5, 30]
    model: [a, b]
`);
  expect(arms.map(({ name }) => name)).toEqual([
    "rules",
    "none, a",
    "none, b",
    "rag, a, ragDepth 5",
    "rag, a, ragDepth 30",
    "rag, b, ragDepth 5",
    "rag, b, ragDepth 30",
  ]);
  expect(arms[0].settings).toEqual({ reader: "rules" });
  expect(arms[1].settings).toEqual({ reader: "model", knowledge: "none", model: "a", types: ["ADE", "Reason"] });
});

test("an arm keeps its folder when it is renamed, moved or written in another order", () => {
  const [before] = armsOf("arms: [{ model: a, tokenLimit: 9 }]");
  const [other, after] = armsOf("arms: [{ model: a }, { name: ../x, tokenLimit: 9, model: a }]");
  expect(after.folder).toBe(before.folder);
  expect(other.folder).not.toBe(before.folder);
});

test.each([
  ["arms:\n  - knowledge:\n      - none\n      - conceps", /line 6: knowledge: must be one of/],
  ["arms:\n  - reader: rules\n    depth: 3", /line 5: "depth" means nothing here. See docs\/reference\/scoring.md/],
  ["allowHost: example.org\narms: [{ reader: rules }]", /line 3: "allowHost" means nothing/],
  ["defaults:\n  tokenLimit: 0\narms: [{ model: a }]", /line 4: tokenLimit: must be a whole number/],
  ["arms: [{ knowledge: [] }]", /line 3: knowledge: must be one of/],
  ["arms: [rules]", /line 3: arms: must hold settings/],
  ["title: no arms", /arms is missing/],
  ["arms:\n  - { name: x, model: a }\n  - { name: x, model: b }", /line 5: two arms are called "x"/],
  ["arms:\n  - { name: x, model: a }\n  - { name: y, model: a }", /line 5: "y" has the same settings as/],
  [`arms:\n  - tokenLimit: [${Array.from({ length: 51 }, (_, at) => at + 1)}]`, /line 4: .* 50 arms at most/],
])("refuses %j with its line", (yaml, message) => {
  expect(() => armsOf(yaml)).toThrow(message);
});

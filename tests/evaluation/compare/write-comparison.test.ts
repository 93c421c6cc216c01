import { existsSync, readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { withResultFolder } from "../../../src/engine/folder/result-folder.js";
import { summariseComparison } from "../../../src/evaluation/compare/comparison.js";
import { writeComparison } from "../../../src/evaluation/compare/report/write-comparison.js";
import { precisionRecall } from "../../../src/evaluation/precision-recall.js";
import { emptySummary } from "../../../src/models/replies/model-summary.js";
import { writeFiles } from "../../write-files.js";

const NAME = "=1+1|<script>&_%\\input{x}";

function arm(name, falseNegatives, promptTokens) {
  const tallies = [1, 2, 3].map((truePositives) => new Map([["[ADE]\n*", { truePositives, falseNegatives }]]));
  const model = { ...emptySummary({ name: "m", source: "" }, "live"), promptTokens };
  return { name, tallies, model, misses: [{ stage: "model wrong" }], failures: 0 };
}

async function write(at, arms) {
  const scoring = { measure: precisionRecall, units: "documents", group: "Type", description: "", hasMacro: false };
  const comparison = summariseComparison(arms, { ...scoring, title: "<b>T</b>", resamples: 99, seed: "1" });
  await withResultFolder(at(), "compare", (folder) =>
    writeComparison(comparison, { folder, onWarning: expect.unreachable }),
  );
  return (name) => readFileSync(at(name), "utf8");
}

test("users' text stays text in every format", async () => {
  const read = await write(writeFiles(), [arm("plain", 0, 30), arm(NAME, 2, 60)]);
  const [difference] = parse(read("differences.csv"), { columns: true });
  expect(difference.arm).toBe(`'${NAME}`);
  expect(Number(difference.f1_difference)).toBeCloseTo(-1 / 3);
  expect(read("tables.md")).toContain(String.raw`| =1+1\|\<script\>\&\_%\\input{x} | plain | -0.333 (`);
  expect(read("tables.md")).toContain(String.raw`| \[ADE\] \* | plain |`);
  expect(read("tables.tex")).toContain(
    String.raw`=1+1\textbar{}\textless{}script\textgreater{}\&\_\%\textbackslash{}input\{x\} & plain`,
  );
  expect(read("tables.tex")).toContain("\n{}[ADE] * & plain");
  for (const name of ["comparison.html", "f1.svg", "f1-tokens.svg"]) {
    expect(read(name)).toContain("=1+1|&lt;script&gt;&amp;");
    expect(read(name)).not.toMatch(/\|<script|<b>T/);
  }
  expect(read("comparison.html").match(/<svg [^>]*class="marks"/g)).toHaveLength(2);
});

test("an earlier comparison's files do not outlive it", async () => {
  const at = writeFiles();
  await write(at, [arm("a", 0, 30), arm("b", 2, 60)]);
  await write(at, [arm("a", 0, 0)]);
  expect(["differences.csv", "f1-tokens.svg", "f1.svg"].map((name) => existsSync(at(name)))).toEqual([
    false,
    false,
    true,
  ]);
});

import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

const benchmark = (...words) =>
  spawnSync(process.execPath, ["scripts/measure/benchmark/main.mjs", ...words], { encoding: "utf8" });

test("the benchmark gives a row for a command and one for its library call", { timeout: 120_000 }, () => {
  const { status, stdout } = benchmark("tag", "--size", "small");
  expect(status).toBe(0);
  const figures = expect.stringMatching(/^tag +(command|library) +0\.003 MB +[\d.]+ +[\d.]+ +\d+ /);
  expect(stdout.trim().split("\n").slice(2)).toEqual([figures, figures]);
});

test("a row that needs an option is left out without it", { timeout: 120_000 }, () => {
  expect(benchmark("--list").stdout).not.toContain("train");
  expect(benchmark("--list", "--training").stdout).toContain("train vocabulary");
});

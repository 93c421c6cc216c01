import { expect, test } from "vitest";
import { indexSetup, prepare } from "../../dist/engine/open-worker.js";
import { openIndex } from "../../dist/indexing/open-index.js";

test("a worker with another protocol or other tags than the run's does no work", async () => {
  const settings = { task: "screening", options: { protocol: "n2c2-2018" }, today: "2025-01-01" };
  const setup = { module: "tasks/run.js", index: indexSetup(await openIndex(), {}), settings };
  const source = { kind: "protocol", name: "n2c2-2018", hash: "other" };
  await expect(prepare(setup)).resolves.toBeTypeOf("function");
  await expect(prepare({ ...setup, settings: { ...settings, source } })).rejects.toThrow(/not the protocol/);
  await expect(prepare({ ...setup, index: { stamp: "other" } })).rejects.toThrow(/another index/);
});

test.each(["cli/main.js", "tasks/../index.js", "tasks/purge.js"])("a worker does not run %s", (module) =>
  expect(prepare({ module })).rejects.toThrow(/no job of Chartsift's/),
);

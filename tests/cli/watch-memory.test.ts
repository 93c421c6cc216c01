import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("a heap that is nearly full is warned of, with the cure", () => {
  const script = `
    import { getHeapStatistics as heap } from "node:v8";
    import { watchMemory } from "./dist/cli/terminal/print.js";
    const held = [];
    while (heap().used_heap_size < 0.85 * heap().heap_size_limit) held.push(new Array(1e5).fill(0));
    watchMemory();
    setTimeout(() => held, 1500);`;
  const flags = ["--max-old-space-size=100", "--max-semi-space-size=1", "--input-type=module", "-e", script];
  expect(spawnSync(process.execPath, flags, { encoding: "utf8" }).stderr).toMatch(/nearly full.*max-old-space-size/);
});

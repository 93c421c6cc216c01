import { afterEach, expect, test, vi } from "vitest";

afterEach(() => vi.unstubAllGlobals());

/** A fresh display, on a clock and a stderr of the test's own. */
async function setUp(terminal) {
  vi.resetModules();
  const { showProgress, clearProgress } = await import("../../src/cli/terminal/show-progress.js");
  const written = [];
  let now = 0;
  vi.stubGlobal("performance", { now: () => now });
  vi.stubGlobal("process", { ...process, env: {}, stderr: { ...terminal, write: (text) => written.push(text) } });
  function at(seconds, ...progress) {
    now = seconds * 1000;
    showProgress(...progress);
  }
  return { at, written, clearProgress };
}

test("a log gets a plain line now and then, with the time left", async () => {
  const { at, written, clearProgress } = await setUp({ isTTY: false });
  for (let second = 0; second < 70; second++) at(second, "Work", second * 10, 6000);
  clearProgress();
  expect(written).toEqual([
    "Work: 5%, about 9 min left, 310 of 6,000\n",
    "Work: 10%, about 9 min left, 610 of 6,000\n",
  ]);
});

test("a terminal gets one line that fits, is rewritten and is taken away", async () => {
  const { at, written, clearProgress } = await setUp({ isTTY: true, columns: 30 });
  at(0, "Work", 0, 10);
  at(2, "Work", 5, 10, "a detail that is too long");
  clearProgress();
  expect(written).toEqual(["\r\x1b[KWork: 50%, about 2 s left, a ", "\r\x1b[K"]);
});

test("a quick start, as of replayed answers, is soon forgotten", async () => {
  const { at, written } = await setUp({ isTTY: true });
  at(0, "Work", 0, 10_000);
  for (let second = 2; second <= 22; second++) at(second, "Work", 9900 + second - 2, 10_000);
  expect(written.at(-1)).toContain("about 80 s left");
});

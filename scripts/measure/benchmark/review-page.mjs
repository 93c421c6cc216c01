// Times writing a screening run, and its review page in Chromium. The patients and verdicts are invented.
// Usage: node scripts/measure/benchmark/review-page.mjs [PATIENTS=50000] [SHARE_NOT_RULED_OUT=0.1]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { withResultFolder, writeResults } from "../../../dist/engine/folder/result-folder.js";
import { writeScreening } from "../../../dist/tasks/screening/write-screening.js";
import { findChromium } from "../../../tests/find-chromium.mjs";

const [patients = 50_000, shareKept = 0.1] = process.argv.slice(2).map(Number);
const [NOTES_EACH, NOTE_LENGTH, REPEATS] = [5, 3000, 30];
const criteria = Array.from({ length: 13 }, (_, at) => ({ id: `CRITERION-${at}`, kind: "inclusion", question: "?" }));
const prose = readdirSync("examples/patients")
  .map((name) => readFileSync(join("examples/patients", name), "utf8"))
  .join("");

let seed = 1;
function random() {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
}
const below = (limit) => Math.floor(random() * limit);

function* results() {
  for (let number = 0; number < patients; number++) {
    const patient = `P${100_000 + number}`;
    const notes = Array.from({ length: NOTES_EACH }, (_, at) => {
      const start = below(prose.length - NOTE_LENGTH);
      return { id: `${patient}-${at}`, patient, date: `202${at}-03-14`, text: prose.slice(start, start + NOTE_LENGTH) };
    });
    const [isKept, certain] = [random() < shareKept, below(criteria.length)];
    const verdicts = criteria.map(({ id }, at) => {
      const isAgainst = !isKept && (at === certain || random() < 0.2);
      const verdict = isAgainst ? "not met" : random() < 0.1 ? "unknown" : "met";
      const evidence = Array.from({ length: below(4) }, () => {
        const start = below(NOTE_LENGTH - 20);
        return { note: notes[below(NOTES_EACH)], start, end: start + 20 };
      });
      return { patient, criterion: id, verdict, decidedBy: "rules", reason: "7.2 % is within 6.5 to 9.5", evidence };
    });
    yield { patient, verdicts, lastContact: notes.at(-1).date };
  }
}

const settled = (page) => page.waitForSelector('#bench[aria-busy="false"]');
const since = (start) => `${Math.round(performance.now() - start)} ms`;

/** In the page: from the event until the result is laid out. */
function timeAction([selector, change]) {
  const [bench, target] = ["#bench", selector].map((each) => document.querySelector(each));
  const start = performance.now();
  const done = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (bench.ariaBusy === "true") return;
      observer.disconnect();
      bench.getBoundingClientRect();
      resolve(performance.now() - start);
    });
    observer.observe(bench, { attributes: true });
  });
  if (change.key) target.dispatchEvent(new KeyboardEvent("keydown", { key: change.key, bubbles: true }));
  else Object.assign(target, change).dispatchEvent(new Event("input", { bubbles: true }));
  return done;
}

const ACTIONS = {
  "next patient": () => ["body", { key: "j" }],
  "next criterion": (turn) => ["body", { key: turn % 2 ? "ArrowLeft" : "ArrowRight" }],
  "next page": () => ["body", { key: "PageDown" }],
  filter: (turn) => ['[name="status"]', { value: turn % 2 ? "" : "ineligible" }],
  search: (turn) => ['[name="search"]', { value: turn % 2 ? "" : `P10${turn}` }],
  decide: () => ["body", { key: "c" }],
};

async function timeReview(browser, out, ...flags) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const started = performance.now();
  const server = spawn(process.execPath, ["dist/cli/main.js", "review", out, ...flags]);
  try {
    const url = String(await once(server.stdout, "data")).trim();
    const [toLink, opened] = [since(started), performance.now()];
    await page.goto(url);
    await settled(page);
    console.log(`review ${flags.join(" ")}: command to link ${toLink}, link to usable page ${since(opened)}`);
    for (const [name, action] of Object.entries(ACTIONS)) {
      const times = [];
      for (let turn = 0; turn < REPEATS; turn++) {
        times.push(await page.evaluate(timeAction, action(turn)));
        // Long enough, over all turns, for cohort.csv to be rewritten meanwhile.
        await page.waitForTimeout(80);
      }
      const problem = await page.textContent("#problem");
      if (problem) throw new Error(problem);
      times.sort((a, b) => a - b);
      console.log(`  ${name}: median ${times[REPEATS / 2].toFixed(0)} ms, slowest ${times.at(-1).toFixed(0)} ms`);
    }
  } finally {
    server.kill("SIGINT");
    await Promise.all([once(server, "exit"), page.close()]);
  }
}

const out = mkdtempSync(join(tmpdir(), "chartsift-review-"));
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  const [started, usage] = [performance.now(), process.cpuUsage()];
  const protocol = { name: "benchmark", hash: "", criteria };
  await withResultFolder(out, "screen", (folder) =>
    writeResults(folder, (files) => writeScreening(results(), files, { protocol, failures: [] })),
  );
  const { user, system } = process.cpuUsage(usage);
  const [cpu, peak] = [(user + system) / 1000, process.resourceUsage().maxRSS / 1024].map(Math.round);
  console.log(`writing ${patients} patients of 15 KB on one thread: ${since(started)}, CPU ${cpu} ms, peak ${peak} MB`);
  for (const name of readdirSync(out))
    console.log(`  ${name}: ${(statSync(join(out, name)).size / 1e6).toFixed(1)} MB`);
  const page = await browser.newPage();
  const opened = performance.now();
  await page.goto(pathToFileURL(join(out, "report.html")).href);
  await settled(page);
  console.log(`report.html: usable in ${since(opened)}`);
  await timeReview(browser, out);
  if (shareKept < 1) await timeReview(browser, out, "--audit");
} finally {
  await browser.close();
  rmSync(out, { recursive: true });
}

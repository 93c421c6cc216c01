import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type Browser, chromium } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { review } from "../../../../src/tasks/screening/review/review.js";
import { chartsift } from "../../../cli/chartsift.js";
import { findChromium } from "../../../find-chromium.mjs";
import { writeFiles } from "../../../write-files.js";
import { CRITERIA, screened, writeRun } from "./small-run.js";

const executablePath = findChromium();
const MARKUP = '</script><script>window.ran = 1</script><img src=x onerror="window.ran = 1"><!--';

describe.skipIf(!executablePath && !process.env.CI)("in Chromium", () => {
  let browser: Browser;
  beforeAll(async () => {
    if (!executablePath) throw new Error("CI needs chromium on PATH.");
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  async function open(url) {
    const page = await browser.newPage();
    page.setDefaultTimeout(20_000);
    const [errors, requests] = [[], []];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (message) => message.text().includes("Content Security") && errors.push(message.text()));
    page.on("request", (request) => requests.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    async function settled() {
      await page.waitForSelector('#bench:not([aria-busy="true"]), .beside');
      return page;
    }
    return {
      page,
      requests,
      read: async (selector) =>
        (await (await settled()).locator(selector).allInnerTexts()).join("|").replace(/\s+/g, " "),
      async press(...keys) {
        for (const key of keys) await (await settled()).keyboard.press(key);
        await settled();
      },
    };
  }

  const openReport = (at) => open(pathToFileURL(at("report.html")).href);

  async function serve(at, options) {
    const { url, close } = await review(at(), { reviewer: "Ana", ...options });
    onTestFinished(close);
    return open(url);
  }

  test("a criterion shows its parts, unless the report is to hold no text", async () => {
    const patient = screened("1", "not met+,met,not met", `😀 HbA1c ${MARKUP}`);
    const [whole] = patient.verdicts;
    const silent = { verdict: "unknown", decidedBy: "rules", reason: "no mention of gout", evidence: [] };
    const either = { ...silent, parts: [silent, { ...silent, parts: [silent] }] };
    whole.parts = [{ ...whole, reason: "too high" }, either];
    const { read } = await openReport((await writeRun([patient])).at);
    expect(await read("#finding > .parts > li")).toBe(
      `not met: too high ${`HbA1c ${MARKUP}`.slice(0, 80)}|unknown unknown: no mention of gout unknown: no mention of gout`,
    );
    const { text } = await writeRun([patient], { reportWithoutText: true });
    expect(text("report.html")).not.toMatch(/HbA1c|too high|gout/);
  });

  test("the report works offline: a click shows the reason, and the quote in its dated note", async () => {
    const at = writeFiles();
    chartsift("screen", "examples/patients", "--protocol", "n2c2-2018", "--out", at());
    const { page, read, requests } = await openReport(at);
    await page.locator("tr", { hasText: "1002" }).getByLabel("HBA1C: met").click();
    expect(await read(".reason")).toContain("8.4");
    expect(await read("mark.chosen")).toContain("8.4");
    expect(await read(".source")).toBe("Note 1002-1 2093-06-02");
    expect(await read(".note")).toContain("Labs today");
    expect(await read(".funnel tbody tr:nth-child(2) .number")).toBe("2|3|0|0");
    await page.getByLabel("Status").selectOption("possible");
    expect(await read(".grid tbody th")).toBe("1005");
    expect(await read("#decide")).toBe("");
    expect(requests).toHaveLength(1);
  });

  test("markup and formulas stay text, in the report, the review and the tables", async () => {
    const criteria = [{ ...CRITERIA[0], question: MARKUP }, ...CRITERIA.slice(1)];
    const results = [screened(`=1+1${MARKUP}`, "met+,met,unknown", `😀 ${MARKUP}`)];
    const { at, table } = await writeRun(results, { criteria });
    const served = await serve(at, { reviewer: "=HYPERLINK(1)" });
    await served.page.getByLabel("Comment", { exact: true }).fill(`">${MARKUP}`);
    await served.press("Enter");
    const [download] = await Promise.all([
      served.page.waitForEvent("download"),
      served.page.getByText("Export gold").click(),
    ]);
    expect(readFileSync(await download.path(), "utf8")).toMatch(/\n"'=1\+1.*,'=HYPERLINK/);
    await expect
      .poll(() => table()[0], { timeout: 20_000 })
      .toMatchObject({ patient: `'=1+1${MARKUP}`, confirmed: "A" });
    for (const { page, read } of [served, await openReport(at)]) {
      expect(await read("mark.chosen")).toBe(MARKUP);
      expect(await read(".decision p")).toBe(`">${MARKUP}`);
      expect(await page.evaluate(() => [window.ran, document.images.length])).toEqual([undefined, 0]);
    }
  });

  test("the extraction report marks drugs and their values beside the table", async () => {
    const at = writeFiles({ "1.txt": `${MARKUP}\n\nTakes warfarin 5 mg daily for atrial fibrillation.` });
    chartsift("extract", "relations", at("1.txt"), "--out", at());
    const { page, read } = await openReport(at);
    expect(await read("mark.Drug")).toBe("warfarin");
    expect(await read("mark.Strength")).toBe("5 mgSTRENGTH");
    expect(await read(".note")).toContain(MARKUP);
    const [table, note] = await Promise.all([".beside table", ".note"].map((each) => page.locator(each).boundingBox()));
    expect(note.x).toBeGreaterThan(table.x + table.width);
  });

  test("a coordinator decides by keyboard, and Ctrl-C leaves cohort.csv up to date", async () => {
    const { at, lines, table } = await writeRun([
      screened("in", "met+,met,unknown"),
      screened("out", "met,not met+,unknown"),
    ]);
    const server = spawn(process.execPath, ["dist/cli/main.js", "review", at(), "--reviewer", "Ana"]);
    onTestFinished(() => void server.kill());
    const { page, read, press } = await open(String(await once(server.stdout, "data")).trim());
    await press("c", "j", "m");
    expect(await read("#decide .primary")).toBe("Override");
    await page.keyboard.type("can consent");
    await press("Enter");
    expect(lines("decisions.jsonl")).toMatchObject([
      { patient: "in", criterion: "A", action: "confirm", by: "Ana" },
      { patient: "out", criterion: "B", action: "override", verdict: "met", comment: "can consent" },
    ]);
    expect(await read(".tiles dd")).toBe("2|2|0|0");
    await press("ArrowRight", "c");
    await page.getByText("Withdraw").click();
    await press("/");
    await page.keyboard.type("CONSENT");
    expect(await read(".grid tbody th")).toBe("out");
    await page.reload();
    expect(await read(".decision b")).toBe("Confirmed as met");
    server.kill("SIGINT");
    expect((await once(server, "exit"))[0]).toBe(0);
    expect(table()[1]).toMatchObject({ patient: "out", status: "eligible", overridden: "B", confirmed: "" });
    await press("c");
    expect(await read("#problem")).toContain("nothing was saved");
  });

  test("nobody slips past between pages while decisions change the ranking", async () => {
    const { at } = await writeRun(Array.from({ length: 120 }, (_, id) => screened(`p${id}`, "met,unknown,unknown")));
    const { page, read, press } = await serve(at);
    await page.getByLabel("Criterion", { exact: true }).selectOption("1 to check");
    await press("Escape", "n", "Enter");
    await page.getByRole("button", { name: "Next" }).click();
    expect(await read("#range, #verdict h3 span:first-child")).toBe("26–50 of 120|Patient p25");
    await press("Escape", "k");
    expect(await read("#range, #verdict h3 span:first-child")).toBe("1–25 of 120|Patient p24");
  });

  test("after a re-run, an open page saves nothing, and a reloaded one shows what changed", async () => {
    const { at, lines } = await writeRun([screened("1", "not met+,met,unknown")]);
    const { page, read, press } = await serve(at);
    await press("m", "Enter");
    await expect.poll(() => readFileSync(at("cohort.csv"), "utf8"), { timeout: 20_000 }).toContain("1,eligible");
    await writeRun([screened("1", "not met+,met,unknown", "😀 HbA1c 11%")], { at });
    await press("c");
    expect(await read("#problem")).toContain("has changed");
    expect(lines("decisions.jsonl")).toHaveLength(1);
    await page.reload();
    expect(await read("#verdict .notice")).toContain("Evidence changed");
    expect(await read("#verdict h4 span:nth-child(2), #decide .primary")).toBe("A: not met|Confirm");
    await press("c");
    expect(await read("#verdict .notice, #verdict .status")).toBe("ineligible");
  });

  const comment = (page) => page.getByLabel("Comment", { exact: true });
  const logOf = ({ lines }) =>
    lines("decisions.jsonl").map((each) => [each.by, each.patient, each.verdict, each.comment].join(":"));
  const threePatients = () => writeRun(["p1", "p2", "p3"].map((id) => screened(id, "met+,met,unknown")));

  test("Enter saves neither the verdict nor the comment of a decision on other evidence", async () => {
    const run = await writeRun([screened("1", "not met+,met,unknown")]);
    run.decide(["1", "A", "met", "7.2 is in range"]);
    await writeRun([screened("1", "not met+,met,unknown", "😀 HbA1c 11.4%")], { at: run.at });
    const { page, press } = await serve(run.at);
    await press();
    await comment(page).focus();
    await press("Enter");
    expect(logOf(run).at(-1)).toBe("Ana:1:not met:");
  });

  test("a save over an unseen decision is refused, shows it, and keeps what was typed", async () => {
    const run = await threePatients();
    const { page, read, press } = await serve(run.at, { reviewer: "Ben" });
    await press("u");
    await page.keyboard.type("no recent value");
    run.decide(["p1", "A", "not met", "outside lab"]);
    await press("Enter");
    expect(await read("#problem")).toContain("Ana has decided this as not met");
    expect(await read(".decision")).toMatch(/to not met by Ana.*outside lab/);
    await press("j");
    expect(await comment(page).inputValue()).toBe("");
    await press("k");
    await page.getByRole("button", { name: "Override" }).click();
    await press();
    expect(logOf(run)).toEqual(["Ana:p1:not met:outside lab", "Ben:p1:unknown:no recent value"]);
  });

  test("a second tab withdraws nothing that it has not shown, even by a double click", async () => {
    const run = await threePatients();
    run.decide(["p1", "A", "met"]);
    const first = await serve(run.at);
    await first.press();
    run.decide(["p1", "A", "unknown"]);
    for (const detail of [1, 2]) {
      await first.page.locator("#withdraw").dispatchEvent("click", { detail });
      expect(await first.read(".decision b")).toBe("Overridden from met to unknown");
    }
    await first.page.locator("#withdraw").click();
    expect(await first.read(".decision")).toBe("");
  });

  test("a comment stays with its own decision, and c leaves a colleague's override alone", async () => {
    const run = await threePatients();
    run.decide(...["p1", "p2", "p3"].map((id) => [id, "A", "unknown", "hers"]));
    const ben = await serve(run.at, { reviewer: "Ben" });
    await ben.press("c");
    expect(await ben.read("#problem")).toContain("Ana has overridden this");
    await ben.press("m", "Enter", "j");
    await ben.page.locator("#withdraw").click();
    await ben.press();
    const ana = await serve(run.at);
    await ana.page.locator("tr", { hasText: "p3" }).getByLabel("A: unknown").click();
    await ana.press("c", "n", "Enter");
    expect(logOf(run).slice(3)).toEqual(["Ben:p1:met:", "Ben:p2::", "Ana:p3:unknown:hers", "Ana:p3:not met:"]);
  });

  test("c saves nothing while another verdict is picked, and keeps the draft", async () => {
    const run = await threePatients();
    const { page, read, press } = await serve(run.at);
    await press("n");
    await page.keyboard.type("only prediabetes");
    await press("Escape", "c");
    expect(await read("#problem")).toContain("You picked not met");
    expect([await read("#decide .primary"), await comment(page).inputValue()]).toEqual([
      "Override",
      "only prediabetes",
    ]);
    await press("n", "Enter", "j", "m");
    await page.keyboard.type("agreed");
    await press("Escape", "c");
    expect(logOf(run)).toEqual(["Ana:p1:not met:only prediabetes", "Ana:p2:met:agreed"]);
  });

  describe("on a slow link", () => {
    /** No request is answered until `release`, which may drop the first. */
    async function stall(run, options) {
      const served = await serve(run.at, options);
      await served.press();
      let release = (_) => {};
      const released = new Promise((resolve) => {
        release = resolve;
      });
      let count = 0;
      await served.page.route("**/*", async (route) =>
        (await released)?.dropFirst && count++ === 0 ? route.abort() : route.continue(),
      );
      return { ...served, release, type: (text) => served.page.keyboard.type(text) };
    }

    test("comments and a search that are typed ahead land where they were meant", async () => {
      const run = await threePatients();
      const { page, read, type, release } = await stall(run);
      await type("cjncheck junk/mucus\njucame back\n/junk\n/came");
      release();
      expect(await read(".grid tbody th")).toBe("p3");
      await type(" back");
      expect(await page.getByRole("searchbox").inputValue()).toBe("came back");
      expect(logOf(run)).toEqual(["Ana:p1:met:", "Ana:p2:not met:check junk/mucus", "Ana:p3:unknown:came back"]);
    });

    test("a reply that comes in the middle of a comment takes neither its letters nor the focus", async () => {
      const run = await threePatients();
      const { press, type, release } = await stall(run);
      await type("jncheck ");
      release();
      await press();
      await type("echo\n");
      await press();
      expect(logOf(run)).toEqual(["Ana:p2:not met:check echo"]);
    });

    test("keys typed behind a refused save do not replace the decision that refused it", async () => {
      const run = await threePatients();
      const { page, read, press, type, release } = await stall(run, { reviewer: "Ben" });
      run.decide(["p1", "A", "met"]);
      await type("nfirst\ncjnsecond\n");
      release();
      expect(await read("#problem")).toContain("p1, A: Ana has decided");
      expect(logOf(run)).toEqual(["Ana:p1:met:", "Ben:p2:not met:second"]);
      await press("k");
      expect(await comment(page).inputValue()).toBe("first");
    });

    test("what was typed for a patient who never loaded is saved for nobody else", async () => {
      const run = await threePatients();
      const { read, press, type, release } = await stall(run);
      await type("jnfor p2\n");
      release({ dropFirst: true });
      expect(await read("#problem")).toContain("Your comment was: for p2");
      await press("c", "j", "c");
      expect(logOf(run)).toEqual(["Ana:p2:met:"]);
    });
  });

  test("an audit draws the same rejected patients for a seed, and estimates as it goes", async () => {
    const results = Array.from({ length: 200 }, (_, id) =>
      screened(`p${id}`, id < 100 ? "met,met,unknown" : "met,met,met+"),
    );
    const { at } = await writeRun(results);
    const { read, press } = await serve(at, { audit: 10 });
    const sample = await read(".grid tbody th");
    expect(sample).toMatch(/^(p1\d\d\|?){10}$/);
    await press("c", "j", "c", "j", "c", "j", "n", "Enter");
    expect(await read(".audit")).toContain(
      "Between 1 and 79 of 100 were wrongly ruled out (95% interval; estimate 25), from 1 in the first 4",
    );
    expect(await (await serve(at, { audit: 10 })).read(".grid tbody th")).toBe(sample);
    expect(await (await serve(at, { audit: 10, seed: "2" })).read(".grid tbody th")).not.toBe(sample);
  });

  test("drafts, visits, lost notes, deaths and cited rows are told apart, also without text", async () => {
    const criteria = [{ ...CRITERIA[0], reviewed: false }, { ...CRITERIA[1], atVisit: true }, CRITERIA[2]];
    const patient = { ...screened("1", "not met+,not asked,failed"), lastContact: "2091-03-14" };
    patient.verdicts[0].evidence = [{ note: { id: "labs.csv:17", text: "Result: K = 6" }, start: 0, end: 13 }];
    const options = {
      criteria,
      failures: [{ file: "a.csv", patient: "1", reason: "cut short" }],
      deceased: [{ patient: "2", died: "2090-01-02", file: "b.csv", line: 3 }],
    };
    const { at, decide, text } = await writeRun([patient], options);
    const { read, press } = await openReport(at);
    expect(await read(".grid tbody tr")).toBe("1 1 possible incomplete record 2091-03-14 ! – ?");
    expect(await read("#verdict")).toMatch(/Incomplete record.*Nobody has reviewed this criterion/);
    expect(await read(".source, mark")).toBe("Row 17 of labs.csv undated|Result: K = 6");
    await press("ArrowRight");
    expect(await read("#verdict")).toContain("decided at the visit");
    expect(await read("#deceased + .card tbody")).toContain("2 2090-01-02");

    decide(["1", "A", "not met", "potassium is high"]);
    await writeRun([patient], { ...options, at, reportWithoutText: true });
    expect(text("report.html")).not.toMatch(/K = 6|because|potassium/);
    expect(await (await openReport(at)).read("#evidence")).toMatch(/Row 17 of labs.csv.*holds no note text/);
  });
});

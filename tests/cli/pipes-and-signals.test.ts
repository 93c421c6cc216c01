import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { writeFiles } from "../write-files.js";

const MAIN = resolve("dist/cli/main.js");
const TABLE = "id,patient,text\na,1,Has asthma.\nb,2,Takes aspirin.\n";
const LONG_TABLE = `text\n${"He has asthma and takes aspirin 81 mg daily.\n".repeat(200_000)}`;

function setUp(files = {}) {
  const at = writeFiles({ "tmp/.keep": "", ...files });
  const options = { cwd: at(), env: { ...process.env, TMPDIR: at("tmp") } };
  function shell(script) {
    const define = `set -o pipefail; chartsift() { "${process.execPath}" "${MAIN}" "$@"; }`;
    const result = spawnSync("bash", ["-c", `${define}; ${script}`], { ...options, encoding: "utf8" });
    expect(readdirSync(at("tmp"))).toEqual([".keep"]);
    return result;
  }
  function start(...words) {
    const child = spawn(process.execPath, [MAIN, ...words], options);
    onTestFinished(() => void child.kill("SIGKILL"));
    return { child, ended: Promise.all([once(child, "exit").then(([status]) => status), text(child.stderr)]) };
  }
  const holds = (folder, name) =>
    expect.poll(() => readdirSync(at(folder), { recursive: true }).join(), { timeout: 60_000 }).toContain(name);
  return { at, shell, start, holds };
}

const notesIn = ({ stdout }) =>
  stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).note);

test.each([
  ["cat input | chartsift tag -", TABLE, ["a", "b"]],
  ["chartsift tag /dev/stdin < input", gzipSync(TABLE), ["a", "b"]],
  ["chartsift tag <(cat input)", '{"id": "a", "text": "Has asthma."}\n', ["a"]],
  ["cat input | chartsift tag -", "Report\nHas asthma.\nTakes aspirin.\n", ["stdin"]],
  ["chartsift tag - --opt-out <(echo 1) --out >(cat) < input", TABLE, ["b"]],
])("%s reads the format that the content shows (%#)", (script, input, notes) => {
  expect(notesIn(setUp({ input }).shell(script))).toEqual(notes);
});

test("piped notes are screened as their file is", () => {
  const { at, shell } = setUp({ "notes.csv": readFileSync("examples/notes.csv") });
  const flags = "--protocol n2c2-2018 --json --out";
  shell(`chartsift screen notes.csv ${flags} file`);
  const { stdout, stderr } = shell(`cat notes.csv | chartsift screen - ${flags} pipe`);
  expect(readFileSync(at("pipe/verdicts.jsonl"), "utf8")).toBe(readFileSync(at("file/verdicts.jsonl"), "utf8"));
  expect(JSON.parse(stdout).counts.patients).toBeGreaterThan(1);
  expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
});

test.each([
  ["true | chartsift tag -", "the pipe is empty"],
  ["echo x | chartsift tag - --opt-out -", "only once"],
  ["echo x | chartsift corpus add - --corpus c", "keeps track of files"],
  ["mkfifo pipe; chartsift screen - --protocol n2c2-2018 --out pipe <<< x", "where a folder is needed"],
])("%s is refused", (script, message) => {
  expect(setUp().shell(script)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test("a reader that has had enough ends the command quietly", () => {
  const result = setUp({ input: LONG_TABLE }).shell("cat input | chartsift tag - | head -1");
  expect([result.status, result.stderr, notesIn(result)]).toEqual([0, "", ["stdin-1"]]);
});

test("the work goes on when stderr has been closed", async () => {
  const { at } = setUp({ "notes.csv": `${TABLE}a,3,Has gout.\n` });
  const child = spawn(process.execPath, [MAIN, "tag", at("notes.csv")]);
  child.stderr.destroy();
  const [[status], stdout] = await Promise.all([once(child, "exit"), text(child.stdout)]);
  expect([status, notesIn({ stdout })]).toEqual([0, ["a", "b", "a#2"]]);
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s leaves no copy of a pipe that is still open", async (signal) => {
  const { at, start, holds } = setUp();
  const { child, ended } = start("tag", "-");
  child.stdin.write("Has asthma.");
  await holds("tmp", "stdin");
  child.kill(signal);
  expect(await ended).toEqual([2, "chartsift: Cancelled.\n"]);
  expect(readdirSync(at("tmp"))).toEqual([".keep"]);
});

test("kill -9 leaves no copy of a pipe", async () => {
  const { at, start, holds } = setUp();
  const { child, ended } = start("tag", "-");
  child.stdin.write("Has asthma.");
  await holds("tmp", "stdin");
  child.kill("SIGKILL");
  await ended;
  await expect.poll(() => readdirSync(at("tmp")), { timeout: 60_000 }).toEqual([".keep"]);
});

test.each([
  ["tag", "notes.csv", "--out", "out/tags.jsonl"],
  ["screen", "notes.csv", "--protocol", "n2c2-2018", "--out", "out"],
  ["extract", "relations", "notes.csv", "--out", "out"],
])("Ctrl-C stops %s with no partial file, and says how to go on", async (...words) => {
  const { at, start, holds } = setUp({ "notes.csv": LONG_TABLE, "out/.keep": "" });
  const { child, ended } = start(...words);
  await holds("out", ".partial");
  child.kill("SIGINT");
  expect(await ended).toEqual([2, expect.stringMatching(/Cancelled.* again/)]);
  expect(readdirSync(at("out"))).toEqual([".keep"]);
});

// Times every command and its library call, each in a process of its own, on input that it generates.
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { withFolder } from "../../../dist/platform/files/with-folder.js";
import { formatTable } from "../../../dist/platform/format.js";
import { awkwardCases } from "./cases/awkward-cases.mjs";
import { encoderCases } from "./cases/encoder-cases.mjs";
import { evaluationCases } from "./cases/evaluation-cases.mjs";
import { modelCases } from "./cases/model-cases.mjs";
import { noteCases } from "./cases/note-cases.mjs";
import { ontologyCases } from "./cases/ontology-cases.mjs";
import { openInputs } from "./inputs/open-inputs.mjs";
import { timeCase } from "./time-case.mjs";

const CASES = [...noteCases, ...modelCases, ...encoderCases, ...ontologyCases, ...evaluationCases, ...awkwardCases];
const SIZES = ["small", "usual", "10x"];
const WAYS = ["command", "library", "script"];
const splitList = (list) => list.split(",");

const program = new Command("npm run benchmark --")
  .argument("[jobs...]", 'the starts of the names of the rows to run, such as tag or "ontology load" (default: all)')
  .option("--size <list>", "these names, or amounts in each row's unit, parted by commas", splitList, SIZES)
  .option("--via <list>", "what to time", splitList, WAYS)
  .option("--notes <path>", "real notes to draw on, in place of invented ones")
  .option("--index <folder>", "an index to use in place of the starter vocabulary")
  .option("--threads <count>", "for the jobs that take it", Number)
  .option("--repeat <count>", "keep the quickest of this many runs", Number, 1)
  .option("--encoder <folder>", "a trained encoder, which adds the row that reads by it")
  .option("--training", "add the rows of `train`, which need PyTorch")
  .option("--queue <url>", "a Redis server, which adds the row of a worker")
  .option("--keep <folder>", "keep the inputs here, for later runs with the same --notes and --index")
  .option("--record <folder>", "keep what each command prints and writes, to compare with another build's")
  .option("--list", "only name the rows")
  .parse();
const settings = program.opts();

// A whole name picks that row alone: "tag" is also the start of "tag, one line".
const picks = (job, name) => (CASES.some((each) => each.name === job) ? name === job : name.startsWith(job));
const cases = CASES.filter(({ needs }) => !needs || settings[needs]).filter(
  ({ name }) => program.args.length === 0 || program.args.some((job) => picks(job, name)),
);
if (cases.length === 0) program.error("No row has such a name, or it needs an option. See --list and --help.");

function amountOf({ small, usual }, size) {
  if (SIZES.includes(size)) return { small, usual, "10x": usual && usual * 10 }[size];
  return Number(size) > 0 ? Number(size) : program.error(`${size} is no size.`);
}

async function timeRow(row, via, inputs, out) {
  const timings = new Map();
  for (const size of settings.size) {
    const amount = amountOf(row, size);
    for (let turn = 0; amount && turn < settings.repeat; turn++) {
      rmSync(out, { recursive: true, force: true });
      const record = settings.record && via === "command" && join(settings.record, `${row.name}, ${size}`);
      const printTo = record && `${record}.txt`;
      const timing = await timeCase(row, { ...settings, via, amount, inputs, out, printTo });
      if (record && existsSync(out)) cpSync(out, record, { recursive: true });
      if (!(timings.get(size)?.seconds < timing.seconds)) timings.set(size, { ...timing, amount });
    }
  }
  const [usual, large, last] = [timings.get("usual"), timings.get("10x"), [...timings.values()].at(-1)];
  const amounts = [...timings.values()].map(({ amount }) => amount);
  return [
    row.unit && `${amounts.join(", ")} ${row.unit}`,
    ...settings.size
      .map((size) => timings.get(size))
      .flatMap((each) => [each?.seconds.toFixed(2), each?.cpuSeconds.toFixed(2), each?.peakMegabytes]),
    usual && large && (large.cpuSeconds / usual.cpuSeconds).toFixed(1),
    usual && large && (large.peakMegabytes / usual.peakMegabytes).toFixed(1),
    last && row.unit && Number((last.amount / last.seconds).toPrecision(3)),
    last?.remark,
  ];
}

async function timeAll(folder) {
  for (const each of [folder, settings.record ?? folder]) mkdirSync(each, { recursive: true });
  const inputs = await openInputs(folder, settings);
  const rows = [];
  for (const row of cases) {
    for (const via of settings.via.filter((way) => row[way])) {
      console.error(`${row.name} (${via})`);
      const cells = await timeRow(row, via, inputs, join(folder, "last-output")).catch((error) => {
        console.error(error.message);
        process.exitCode = 1;
        return ["failed"];
      });
      rows.push([row.name, via, ...cells]);
    }
  }
  const figures = settings.size.flatMap((size) => [`${size}: s`, "CPU s", "peak MB"]);
  return formatTable(["job", "via", "input", ...figures, "CPU growth", "MB growth", "a second", "remark"], rows);
}

console.log(settings.list ? cases.map(({ name }) => name).join("\n") : await withFolder(settings.keep, timeAll));

import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { packagePath } from "../../../../dist/platform/paths.js";

export const MEGABYTES = { unit: "MB", small: 0.003, usual: 1 };
export const PATIENTS = { unit: "patients of 15 KB", small: 1, usual: 150 };
const ON_THREADS = ["index", "threads"];

export const tag = {
  command: "tag",
  library: (notes, options) => ["tag", { notes, ...options }],
  takes: ON_THREADS,
};
export const screen = { command: "screen", library: "screen", takes: ON_THREADS };
export const extract = (task) => ({
  name: `extract ${basename(task)}`,
  command: "extract",
  library: ([, ...notes], options) =>
    task === "relations" ? ["extractRelations", notes, options] : ["extractTask", task, notes, options],
  takes: ON_THREADS,
  prepare: async ({ inputs, amount, out }) => ({ args: [task, await inputs.notes(amount)], out }),
});

const screenCorpus = (protocol) => ({
  ...screen,
  ...PATIENTS,
  name: `screen a corpus, ${protocol}`,
  prepare: async ({ inputs, amount, out }) => ({ args: [await inputs.corpus(amount)], protocol, out }),
});

export function copied(source, target) {
  cpSync(source, target, { recursive: true });
  return target;
}

function writeCriteria(path, count) {
  const criteria = readFileSync(packagePath("examples/criteria.txt"), "utf8");
  const last = (number) => `- Creatinine above ${1 + number / 100} mg/dL within ${2 + number} months\n`;
  writeFileSync(path, criteria + Array.from({ length: count - 7 }, (_, number) => last(number)).join(""));
}

export const noteCases = [
  { name: "start-up", small: 1, command: "--help", library: () => [] },
  {
    ...tag,
    ...MEGABYTES,
    name: "tag",
    usual: 5,
    prepare: async ({ inputs, amount }) => ({ args: [await inputs.notes(amount)] }),
  },
  {
    ...screen,
    ...PATIENTS,
    name: "screen",
    prepare: async ({ inputs, amount, out }) => ({ args: [await inputs.patients(amount)], protocol: "n2c2-2018", out }),
  },
  {
    ...screen,
    ...PATIENTS,
    name: "screen through a worker",
    needs: "queue",
    beside: ({ queue, out }) => ["worker", "--queue", queue, "--shared", join(out, "..")],
    async prepare({ inputs, amount, out, queue }) {
      return { args: [await inputs.patients(amount)], protocol: "n2c2-2018", out, queue, shared: join(out, "..") };
    },
  },
  {
    ...PATIENTS,
    name: "corpus add",
    command: "corpus add",
    library: "addToCorpus",
    takes: ON_THREADS,
    prepare: async ({ inputs, amount, out }) => ({ args: [await inputs.patients(amount)], corpus: out }),
  },
  screenCorpus("n2c2-2018"),
  screenCorpus("heart-failure-example"),
  {
    ...PATIENTS,
    name: "review",
    command: "review",
    serves: true,
    library: ([folder]) => ["review", folder],
    prepare: async ({ inputs, amount }) => ({ args: [await inputs.run(amount)] }),
  },
  {
    ...PATIENTS,
    name: "purge",
    command: "purge",
    library: (ids, { corpus, run }) => ["purge", ids, { corpora: [corpus], runs: [run] }],
    prepare: async ({ inputs, amount, out }) => ({
      args: ["P0"],
      corpus: copied(await inputs.corpus(amount), join(out, "corpus")),
      run: copied(await inputs.run(amount), join(out, "run")),
    }),
  },
  ...["relations", "medications", "abbreviations", "entities", "codes"].map((task) => ({
    ...extract(task),
    ...MEGABYTES,
  })),
  {
    ...MEGABYTES,
    name: "protocol check",
    command: "protocol check",
    takes: ["index"],
    library: ([protocol, ...notes], options) => ["checkProtocol", protocol, { notes, ...options }],
    prepare: async ({ inputs, amount }) => ({ args: ["n2c2-2018", await inputs.notes(amount)] }),
  },
  {
    name: "protocol draft",
    unit: "criteria",
    small: 7,
    usual: 40,
    command: "protocol draft",
    library: "draftProtocols",
    takes: ["index"],
    prepare: async ({ inputs, amount, out }) => ({
      args: [await inputs.made(`criteria-${amount}.txt`, (path) => writeCriteria(path, amount))],
      out,
    }),
  },
  ...["jsonl", "csv", "csv.gz", "parquet", "ndjson", "text", "n2c2"].map((format) => ({
    name: `read patients, ${format}`,
    unit: PATIENTS.unit,
    usual: PATIENTS.usual,
    library: "readPatients",
    prepare: async ({ inputs, amount }) => ({ args: [await inputs.patients(amount, format)] }),
  })),
];

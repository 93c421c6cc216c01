import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseObject } from "../../io/parse-json.js";
import type { Ledger } from "./open-ledger.js";

// Up to release 0.2.0 a folder had no ledger. What is ours is then told by its name and its neighbours, and what a
// person has changed by being newer than the files that nobody edits.

export const TASK_MARKER = ".chartsift-task-";

const FAMILIES: [sign: RegExp, files: RegExp][] = [
  [/^(verdicts\.jsonl|review\.sqlite)$/, /^(verdicts\.jsonl|review\.sqlite|cohort\.csv|report\.html|manifest\.json)$/],
  [
    /^(drugs|relations)\.jsonl$/,
    /^((drugs|relations)\.jsonl|(relations|medications)\.csv|MedicationStatement\.ndjson|report\.html|manifest\.json)$/,
  ],
  [/^\.chartsift-task-/, /^(report\.html|manifest\.json)$/],
  [
    /^comparison\.json$/,
    /^(comparison\.(json|html)|tables\.(md|tex)|(scores|differences|costs|stages|groups)\.csv|f1(-tokens)?\.svg)$/,
  ],
];

const NEVER_EDITED = /^(manifest\.json|comparison\.json|decisions\.jsonl|review\.sqlite)$/;
const WRITING_MILLISECONDS = 5000;

/** Enters the results that an earlier release left in a folder into its new ledger. */
export function adoptResults(folder: string, ledger: Ledger): void {
  const names = readdirSync(folder);
  const present = new Set(names);
  const families = FAMILIES.filter(([sign]) => names.some((name) => sign.test(name)));
  if (families.length === 0) return;
  const read = (name: string) =>
    present.has(name) ? parseObject(readFileSync(join(folder, name), "utf8")) : undefined;
  const manifest = read("manifest.json");
  const job = manifest?.chartsift ? manifest.job : read("comparison.json")?.formatVersion && "compare";
  const isOwn = (name: string) =>
    families.some(([, files]) => files.test(name)) ||
    (name.endsWith(".jsonl") && present.has(TASK_MARKER + name.slice(0, -".jsonl".length))) ||
    (present.has(".chartsift-brat") && /\.(txt|ann)$/.test(name) && present.has(`${name.slice(0, -4)}.ann`));
  const modified = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  // Only `review` wrote after the run, and only the ranking.
  const lastWritten = (name: string) =>
    Math.max(
      ...names
        .filter((other) => NEVER_EDITED.test(other) && (other !== "decisions.jsonl" || /^(cohort|report)\./.test(name)))
        .map(modified),
    );
  const [ranking, rest] = [lastWritten("cohort.csv"), lastWritten("")];
  const isUnchanged = (name: string) =>
    typeof job === "string" &&
    modified(name) <= (/^(cohort|report)\./.test(name) ? ranking : rest) + WRITING_MILLISECONDS;
  ledger.record(
    names.filter(isOwn).map((name) => ({ name, from: isUnchanged(name) ? join(folder, name) : undefined })),
  );
  if (typeof job === "string") ledger.setJob(job);
}

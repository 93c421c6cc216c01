import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { cached } from "../../platform/collections.js";
import { readJsonLines } from "../../platform/files/read-json-lines.js";
import { parseObject } from "../../platform/json.js";
import { type BratRows, bratStandoff, safeFileName } from "./brat-files.js";
import type { Ledger } from "./open-ledger.js";

// Up to release 0.2.0 a folder had no ledger. What is ours is then told by its name and its neighbours, and what a
// person has changed by being newer than the files that nobody edits. The names here are that release's,
// so they stay as they are when a task's files change.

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

/** The brat files in a folder. The tables say whose each is, and what was written in its `.ann`. */
async function bratFiles(folder: string, present: ReadonlySet<string>) {
  const notes = new Map<string, BratRows>();
  const rowsOf = (note: unknown) => cached(notes, safeFileName(String(note)), () => ({ drugs: [], relations: [] }));
  for (const table of ["drugs", "relations"] as const) {
    const name = `${table}.jsonl`;
    if (!present.has(name)) continue;
    for await (const { value, fault } of readJsonLines(join(folder, name), { keepBadLines: true }))
      if (!fault) (rowsOf(value.note)[table] as unknown[]).push(value);
  }
  return [...present].flatMap((name) => {
    const stem = name.slice(0, -4);
    if (!/\.(txt|ann)$/.test(name) || !present.has(`${stem}.ann`)) return [];
    const [rows, from] = [notes.get(stem), join(folder, name)];
    const isChanged = name.endsWith(".ann") && readFileSync(from, "utf8") !== (rows ? bratStandoff(rows) : "");
    return { name, patient: rows?.drugs[0]?.patient, from: isChanged ? undefined : from };
  });
}

/** Enters the results that an earlier release left in a folder into its new ledger. */
export async function adoptResults(folder: string, ledger: Ledger): Promise<void> {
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
    (name.endsWith(".jsonl") && present.has(TASK_MARKER + name.slice(0, -".jsonl".length)));
  // `cp folder/*` leaves the hidden marker behind.
  if (present.has(".chartsift-brat") || String(manifest?.formats).includes("brat"))
    ledger.record(await bratFiles(folder, present));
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

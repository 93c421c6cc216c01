import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { withResultFolder, writeResults } from "../../../../src/engine/folder/result-folder.js";
import { openCohort } from "../../../../src/tasks/screening/decisions/open-cohort.js";
import { writeScreening } from "../../../../src/tasks/screening/write-screening.js";
import { writeFiles } from "../../../write-files.js";

export const CRITERIA = [
  { id: "A", kind: "inclusion", question: "A?" },
  { id: "B", kind: "inclusion", question: "B?", inverted: true },
  { id: "X", kind: "exclusion", question: "X?" },
];

/** Verdicts as "met,unknown,not met". One that ends in "+" quotes all but the first three characters of `text`. */
export function screened(patient, verdicts, text = "😀 HbA1c 7.2%") {
  const quote = { note: { id: `${patient}-1`, patient, date: "2091-03-14", text }, start: 3, end: text.length };
  return {
    patient,
    verdicts: verdicts.split(",").map((verdict, at) => ({
      patient,
      criterion: CRITERIA[at].id,
      verdict: verdict.replace("+", ""),
      decidedBy: "rules",
      reason: "because",
      evidence: verdict.endsWith("+") ? [quote] : [],
    })),
  };
}

export async function writeRun(results, { at = writeFiles(), criteria = CRITERIA, hash = "abc", ...options } = {}) {
  const protocol = { name: "Trial", hash, criteria };
  const manifest = () => ({ reader: "rules" });
  const summary = await withResultFolder(at(), "screen", (folder) =>
    writeResults(folder, (files) => writeScreening(results, files, { protocol, failures: [], ...options }), manifest),
  );
  const text = (name) => readFileSync(at(name), "utf8");
  return {
    at,
    summary,
    text,
    lines: (name) =>
      text(name)
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    table: () => parse(text("cohort.csv"), { columns: true }),
    /** Each decision is a patient, a criterion, a verdict and perhaps a comment. */
    decide(...decisions) {
      const cohort = openCohort(at());
      for (const [patient, criterion, verdict, comment = ""] of decisions)
        cohort.decide({ patient, criterion, verdict, comment }, "Ana");
      cohort.close();
    },
  };
}

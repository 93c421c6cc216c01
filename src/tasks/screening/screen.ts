import { statSync } from "node:fs";
import { resolve } from "node:path";
import { chooseIndex } from "../../engine/choose-index.js";
import { isCorpus } from "../../engine/corpus/corpus-path.js";
import { withStoredTags } from "../../engine/corpus/with-stored-tags.js";
import { describeOptOut, describeRun, hashFile } from "../../engine/describe-run.js";
import { describeChanges, earlierManifest, expand } from "../../engine/expansions.js";
import { indexSetup } from "../../engine/index-setup.js";
import { mapItems, type ScaleOptions } from "../../engine/map-batches.js";
import { openPatients, type PatientOptions } from "../../engine/open-patients.js";
import type { Run, RunOptions, RunResult } from "../../engine/run.js";
import { type Results, withResults } from "../../engine/with-results.js";
import { withRun } from "../../engine/with-run.js";
import { type Index, openIndex } from "../../indexing/open-index.js";
import { readNoteDate } from "../../input/dates/read-note-date.js";
import type { InputFailure, Patient } from "../../input/note.js";
import type { NoteOptions } from "../../input/note-options.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import { RefusedError } from "../../platform/errors.js";
import { counted } from "../../platform/format-count.js";
import { UP_TO_DATE_DAYS } from "./chart.js";
import { openDecisionLog } from "./decisions/decision-log.js";
import { createFactTally, describeUnread } from "./facts/create-fact-tally.js";
import { keepReviewedPatients } from "./keep-reviewed-patients.js";
import { openSelector, type SelectorOptions } from "./open-selector.js";
import { loadProtocol } from "./protocol/load-protocol.js";
import type { Protocol } from "./protocol/protocol.js";
import type { ScreeningSummary } from "./ranking/screening-summary.js";
import { type SentPatient, screenOne } from "./screen-patient.js";
import { protocolStamp, type ScreenSetup, screenBatch } from "./screen-thread.js";
import { type Deceased, setAsideDeceased } from "./vital-status.js";
import { CHARACTERS_KEPT_WHOLE, writeScreening } from "./write-screening.js";

export interface AdmissionOptions extends PatientOptions {
  /** Screens patients who are recorded as dead too, as a study of the past needs. */
  includeDeceased?: boolean;
}

const FACT_SIZE = 100;

export const sizeOfPatient = ({ notes, facts = [] }: Patient): number =>
  notes.reduce((size, { text }) => size + text.length, facts.length * FACT_SIZE);

/** The patients to screen, and an account of who and what was left out, which fills as they are read. */
export function admitPatients(
  paths: readonly string[],
  { setup, protocol, mapper }: { setup: ScreenSetup; protocol: Protocol; mapper: Mapper },
  options: AdmissionOptions & { out: string },
) {
  const account: { failures: InputFailure[]; deceased: Deceased[] } = { failures: [], deceased: [] };
  const incomplete = new Set<string | undefined>();
  const everyone = openPatients(paths, setup.index.stamp, {
    ...options,
    facts: options.facts ?? [],
    onFailure(failure) {
      account.failures.push(failure);
      incomplete.add(failure.patient);
      options.onFailure?.(failure);
    },
  });
  const givenAsOf = setup.asOfIsDefault ? undefined : setup.asOf;
  const admitted = options.includeDeceased ? everyone : setAsideDeceased(everyone, account.deceased, givenAsOf);
  const factTally = createFactTally({ protocol, mapper });
  async function* patients(): AsyncGenerator<SentPatient> {
    const decided = openDecisionLog(options.out).byPatient;
    let read = 0;
    for await (const patient of admitted) {
      factTally.add(patient);
      read += sizeOfPatient(patient);
      const brief = read > CHARACTERS_KEPT_WHOLE && !incomplete.has(patient.id);
      yield { ...patient, brief, includeDeceased: options.includeDeceased, hasDecisions: decided.has(patient.id) };
    }
    const hidden = account.deceased.filter(({ patient }) => decided.has(patient)).length;
    if (hidden > 0)
      options.onWarning?.(
        `the export records the death of ${counted(hidden, "patient")} with decisions, which now show only in decisions.jsonl`,
      );
    const facts = factTally.summary();
    if (facts?.notUnderstood) options.onWarning?.(describeUnread(facts));
  }
  return { patients: patients(), account, factTally };
}

function readAsOf(written: string, dateOrder: NoteOptions["dateOrder"]): string {
  const read = readNoteDate(written) ?? {};
  const dates = new Set(typeof read === "string" ? [read] : dateOrder ? [read[dateOrder]] : Object.values(read));
  const [date, other] = [...dates].filter((reading) => reading !== undefined);
  if (date && !other) return date;
  throw new RefusedError(
    `--as-of ${written} ${date ? `could be ${date} or ${other}` : "is not a date"}. Write it as YYYY-MM-DD.`,
  );
}

/** The date that a screening takes as now, and how to say so to its reader. */
export function chooseNow(protocol: Protocol, today: string, options: NoteOptions & { asOf?: string }) {
  if (options.asOf !== undefined) {
    const asOf = readAsOf(options.asOf, options.dateOrder);
    return { asOf, asOfIsDefault: false, described: asOf };
  }
  const described =
    protocol.now === "as-of"
      ? today
      : protocol.now === "automatic"
        ? `${today}, or the newest record where all are in the future, or both where the newest is over ${UP_TO_DATE_DAYS} days old`
        : "each patient's newest record";
  return { asOf: today, asOfIsDefault: true, described };
}

export interface ScreenOptions extends RunOptions, AdmissionOptions, SelectorOptions, ScaleOptions {
  /** A shipped protocol's name, or a YAML file. */
  protocol: string;
  /** The index's folder. */
  index?: string;
  /** "Now", by default today. */
  asOf?: string;
  /** Asks the model even about patients whom the rules have ruled out. */
  askAll?: boolean;
  /** A table of extra context rules. */
  rules?: string;
  /** Keeps all note text out of report.html. */
  reportWithoutText?: boolean;
  /** Replaces a reviewed run even if the input lacks its patients. Their decisions stay in the log. */
  replace?: boolean;
}

export interface ScreenResult extends RunResult {
  /** Absent for a dry run. */
  summary?: ScreeningSummary;
  /** The date that was taken as now, or "each patient's newest record". */
  asOf: string;
  /** How the concept sets differ from those of the last run into the same folder. */
  changes: string[];
}

async function screenWith(
  run: Run,
  index: Index,
  paths: readonly string[],
  options: ScreenOptions & Results,
): Promise<ScreenResult> {
  const { out, rules, askAll } = options;
  const { select, knowledge, settings } = await openSelector(options);
  const { reader } = run;
  const protocol = loadProtocol(options.protocol, index.ontology);
  const { asOf, asOfIsDefault, described: now } = chooseNow(protocol, run.today, options);
  const conceptSets = expand(protocol.conceptSets);
  const changes = describeChanges(earlierManifest(out)?.conceptSets ?? conceptSets, conceptSets, index.ontology);

  const setup: ScreenSetup = {
    index: indexSetup(index, options),
    protocol: statSync(options.protocol, { throwIfNoEntry: false })?.isFile()
      ? resolve(options.protocol)
      : options.protocol,
    protocolStamp: protocolStamp(protocol),
    asOf,
    asOfIsDefault,
  };
  const { patients, account, factTally } = admitPatients(paths, { setup, protocol, mapper: index.mapper }, options);
  const module = new URL("./screen-thread.js", import.meta.url);
  const screening = { protocol, mapper: withStoredTags(index), reader, select, askAll, asOf, asOfIsDefault };
  const results =
    reader === "rules"
      ? mapItems(patients, { module, setup, sizeOf: sizeOfPatient, run: screenBatch(index, protocol, setup) }, options)
      : run.map(patients, (patient, context) => screenOne(patient, { ...screening, ...context }));
  if (options.dryRun) {
    for await (const _ of results);
    return { ...run.result(), asOf: now, changes };
  }
  const model = run.result().model?.name;
  function isAccountedFor() {
    const unscreened = new Set([...account.deceased, ...account.failures].map(({ patient }) => patient));
    return (patient: string) => unscreened.has(patient) || Boolean(options.leftOut.list?.has(patient));
  }
  const kept = options.replace ? results : keepReviewedPatients(results, { ...options, isAccountedFor });
  const summary = await writeScreening(kept, {
    folder: options.folder,
    protocol,
    failures: account.failures,
    deceased: account.deceased,
    reportWithoutText: options.reportWithoutText,
    about: {
      Reader: reader,
      ...(model && { Model: model, Knowledge: knowledge }),
      "As of": now,
      Vocabulary: ["starter", ...index.ontology.sourceNames].join(", "),
    },
    manifest: () => ({
      ...describeRun("screen", run, index),
      protocol: { name: protocol.name, hash: protocol.hash },
      asOf: now,
      ...(model && { knowledge, ...settings }),
      rules: rules && hashFile(rules),
      optOut: describeOptOut(options),
      facts: factTally.summary(),
      changes,
      conceptSets,
    }),
  });
  return { ...run.result(), summary, asOf: now, changes };
}

/** Screens the patients in `paths` against a protocol, and writes verdicts, cohort, report and manifest to `out`. */
export async function screen(paths: readonly string[], options: ScreenOptions): Promise<ScreenResult> {
  const corpus = options.corpus ?? paths.find(isCorpus);
  const index = await openIndex(await chooseIndex({ ...options, corpus }), { rules: options.rules });
  try {
    return await withResults("screen", options, (screening) =>
      withRun(options, (run) => screenWith(run, index, paths, screening)),
    );
  } finally {
    index.close();
  }
}

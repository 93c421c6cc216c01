import { sizeOfItem } from "../../engine/map-work.js";
import { openPatients, type PatientOptions } from "../../engine/open-notes.js";
import { indexSetup } from "../../engine/open-worker.js";
import type { Index } from "../../indexing/open-index.js";
import type { InputFailure } from "../../input/note.js";
import { RefusedError } from "../../platform/errors.js";
import { counted } from "../../platform/format.js";
import { openDecisionLog } from "./decisions/decision-log.js";
import { readEarlierRun } from "./decisions/review-store.js";
import { createFactTally, describeUnread } from "./facts/create-fact-tally.js";
import type { Protocol } from "./protocol/protocol.js";
import type { SentPatient } from "./screen-patient.js";
import { type Deceased, setAsideDeceased } from "./vital-status.js";
import { CHARACTERS_KEPT_WHOLE, patientOf, type Screened } from "./write-screening.js";

export interface AdmissionOptions extends PatientOptions {
  /** Screens patients who are recorded as dead too, as a study of the past needs. */
  includeDeceased?: boolean;
}

/** The patients to screen, and an account of who and what was left out, which fills as they are read. */
export function admitPatients(
  paths: readonly string[],
  { index, protocol, asOf }: { index: Index; protocol: Protocol; asOf?: string },
  options: AdmissionOptions & { out: string; rules?: string },
) {
  const account: { failures: InputFailure[]; deceased: Deceased[] } = { failures: [], deceased: [] };
  const incomplete = new Set<string | undefined>();
  const everyone = openPatients(paths, indexSetup(index, options), {
    ...options,
    facts: options.facts ?? [],
    onFailure(failure) {
      account.failures.push(failure);
      incomplete.add(failure.patient);
      options.onFailure?.(failure);
    },
  });
  const admitted = options.includeDeceased ? everyone : setAsideDeceased(everyone, account.deceased, asOf);
  const factTally = createFactTally({ protocol, mapper: index.mapper });
  async function* patients(): AsyncGenerator<SentPatient> {
    const decided = openDecisionLog(options.out).byPatient;
    let read = 0;
    for await (const patient of admitted) {
      factTally.add(patient);
      read += sizeOfItem(patient);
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

interface KeepOptions extends Pick<AdmissionOptions, "onWarning"> {
  out: string;
  /** Called after the last result: those who are in the input, though not screened. */
  isAccountedFor(): (patient: string) => boolean;
}

/** Passes on a run's results, but refuses at their end if they would hide the work of the folder's reviewers. */
export async function* keepReviewedPatients(
  results: AsyncIterable<Screened>,
  { out, isAccountedFor, onWarning }: KeepOptions,
): AsyncGenerator<Screened> {
  const screened = new Set<string>();
  for await (const result of results) {
    screened.add(patientOf(result));
    yield result;
  }
  const decided = openDecisionLog(out).byPatient;
  if (decided.size === 0) return;
  const earlier = readEarlierRun(out, (store) => store.patients().map(({ patient }) => patient)) ?? [];
  const isKnown = isAccountedFor();
  const missing = earlier.filter((patient) => !screened.has(patient) && !isKnown(patient));
  const reviewed = missing.filter((patient) => decided.has(patient)).length;
  const lack = `the input lacks ${counted(missing.length, "patient")} of the last run in ${out}`;
  // A few patients drop out of every export.
  if (reviewed > 0 || missing.length * 2 >= Math.max(earlier.length, 1)) {
    throw new RefusedError(
      `Nothing was replaced: ${lack}, ${reviewed} of them with decisions. Screen the earlier notes with the new ("chartsift corpus add" keeps both), name another \`out\`, or give \`replace\` to drop those patients.`,
    );
  }
  if (missing.length > 0) onWarning?.(`${lack}, who had no decisions and are no longer listed`);
}

import type { OpenFiles, Written } from "../../engine/folder/result-folder.js";
import type { InputFailure } from "../../input/note.js";
import { openCohort } from "./decisions/open-cohort.js";
import { createReviewStore, STORE_FILE } from "./decisions/review-store.js";
import { type PackedPatient, packPatient } from "./ranking/pack-patient.js";
import type { ReportedProtocol, ScreeningSummary } from "./ranking/summary.js";
import { type ScreenedPatient, unscreened } from "./verdict.js";
import { markIncomplete, VERDICTS_FILE } from "./verdict-rows.js";
import type { Deceased, SetAside } from "./vital-status.js";
import { writeRanking } from "./write-ranking.js";

export type Screened = ScreenedPatient | PackedPatient | SetAside;

export const patientOf = (result: Screened): string => ("deceased" in result ? result.deceased : result).patient;

export interface WriteScreeningOptions {
  protocol: ReportedProtocol;
  /** The list that `onFailure` fills while the notes are read. */
  failures: readonly InputFailure[];
  /** The list that fills as patients who have died are set aside. */
  deceased?: readonly Deceased[];
  /** What the report says of the run, as label and value: "Reader", "As of" and the like. */
  about?: Record<string, string>;
  /** Keeps quotes, reasons and comments out of report.html. */
  reportWithoutText?: boolean;
}

/** In a small run, even the patients who are ruled out keep their cited notes whole. */
export const CHARACTERS_KEPT_WHOLE = 20_000_000;

/** Writes a run's files as its results come. An earlier run's decisions stay. */
export async function writeScreening(
  results: AsyncIterable<Screened> | Iterable<Screened>,
  { path, open }: OpenFiles,
  { protocol, failures: lost, deceased: recorded = [], about = {}, reportWithoutText = false }: WriteScreeningOptions,
): Promise<Written<ScreeningSummary>> {
  const criteria = protocol.criteria.map(({ id, kind, question, inverted, reviewed, atVisit }) => {
    return { id, kind, question, inverted, reviewed, atVisit };
  });
  const verdicts = open(VERDICTS_FILE);
  const { partial } = open(STORE_FILE);
  const store = createReviewStore(partial);
  const noted: Deceased[] = [];
  const unread: InputFailure[] = [];
  const account = () => ({ deceased: [...recorded, ...noted], failures: [...lost, ...unread] });
  try {
    let kept = 0;
    for await (const [result, incomplete] of withLosses(results, lost, recorded, protocol)) {
      if ("deceased" in result) {
        noted.push(result.deceased);
        continue;
      }
      if (result.unread) unread.push(result.unread);
      const brief = kept > CHARACTERS_KEPT_WHOLE && !incomplete;
      const packed = "lines" in result ? result : packPatient(result, { criteria, brief });
      kept += packed.text.length;
      verdicts.write(incomplete ? markIncomplete(packed.lines) : packed.lines);
      store.add(packed, incomplete);
    }
    store.finish({
      protocol: { name: protocol.name, hash: protocol.hash, criteria },
      about,
      ...account(),
      reportWithoutText,
    });
  } finally {
    store.close();
  }
  const cohort = openCohort(path, partial);
  const summary = await writeRanking(cohort, open).finally(cohort.close);
  const { deceased, failures } = account();
  return { summary, outcome: { counts: { ...summary.counts, deceased: deceased.length }, deceased, failures } };
}

/** Says of each patient whether a note was lost, then adds the patients of whom no note was read. */
async function* withLosses(
  results: AsyncIterable<Screened> | Iterable<Screened>,
  failures: readonly InputFailure[],
  deceased: readonly Deceased[],
  { criteria }: ReportedProtocol,
): AsyncGenerator<[Screened, incomplete: boolean]> {
  const losses = new Map<string, string>();
  const screened = new Set<string>();
  let taken = 0;
  const takeFailures = (): void => {
    for (const { patient, reason } of failures.slice(taken)) if (patient !== undefined) losses.set(patient, reason);
    taken = failures.length;
  };
  for await (const result of results) {
    takeFailures();
    const patient = patientOf(result);
    screened.add(patient);
    yield [result, losses.has(patient)];
  }
  takeFailures();
  for (const { patient } of deceased) losses.delete(patient);
  for (const [patient, cause] of losses) if (!screened.has(patient)) yield [unscreened(patient, cause, criteria), true];
}

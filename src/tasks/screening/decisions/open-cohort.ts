import { existsSync } from "node:fs";
import { join } from "node:path";
import { RefusedError } from "../../../platform/errors.js";
import { firstWhere } from "../../../text/first-where.js";
import type { AppliedDecision, Choice, Decision } from "../ranking/decision.js";
import type { CitedRecord } from "../ranking/pack-patient.js";
import { byRank, effectOf, type Findings, type Standing, standingOf } from "../ranking/standing.js";
import { createTally, type ReportedProtocol, type ScreeningSummary } from "../ranking/summary.js";
import { decisionId, lockDecisions, openDecisionLog } from "./decision-log.js";
import { evidenceHash, type Placed, placeDecisions, traceDecision } from "./place-decisions.js";
import {
  openReviewStore,
  type ReviewStore,
  readEarlierRun,
  STORE_FILE,
  type StoredPatient,
  setEarlierProtocols,
} from "./review-store.js";

/** What a store knows of the protocols that the decisions were made under. */
function protocolsKnownTo(store: ReviewStore, log: ReadonlyMap<string, readonly Decision[]>): ReportedProtocol[] {
  const { protocol, earlierProtocols = [] } = store.run;
  const hashes = new Set([...log.values()].flat().map(({ protocolHash }) => protocolHash));
  const known = [...earlierProtocols, protocol].filter(({ hash }) => hashes.has(hash));
  // 0.2.0 logged no question. Its criterion is found by the evidence, which the new run may change, so it is noted now.
  for (const { id, patient } of store.patients())
    for (const decision of log.get(patient) ?? []) {
      if (decision.question !== undefined) continue;
      const { asked, before } = traceDecision(decision, store.record(id), store.run);
      if (!asked || before) continue;
      const criteria = [{ id: decision.criterion, kind: asked.kind, question: asked.question }];
      known.push({ name: protocol.name, hash: decision.protocolHash, criteria });
    }
  return [...new Map(known.map((each) => [JSON.stringify(each), each])).values()];
}

/** A patient's standing, with the `placed` decision on each criterion instead of the run's verdict. */
function applyDecisions(findings: Findings, record: CitedRecord, placed: Placed, { criteria }: ReportedProtocol) {
  const [verdicts, effects] = [[...findings.verdicts], [...findings.effects]];
  const decisions: AppliedDecision[] = [];
  for (const [at, criterion] of criteria.entries()) {
    const decision = placed[at];
    if (!decision?.verdict) continue;
    const { verdict } = decision;
    const isStale = decision.evidenceHash !== evidenceHash(criterion, record.verdicts[at], record);
    decisions.push({ ...decision, id: decisionId(decision), criterion: criterion.id, verdict, isStale });
    // A person's verdict counts even where the criterion is only drafted, or waits for the visit.
    if (verdict !== "unknown" && !isStale)
      effects[at] = effectOf({ verdict, evidence: [] }, { ...criterion, reviewed: true, atVisit: false });
    // An old decision and new evidence that disagree settle nothing.
    else if (verdict !== verdicts[at]) effects[at] = "open";
    if (!isStale) verdicts[at] = verdict;
  }
  return standingOf({ ...findings, verdicts, effects }, criteria, decisions);
}

export type Cohort = ReturnType<typeof openCohort>;

interface Entry {
  found: StoredPatient;
  standing: Standing;
}

const inOrder = (a: Entry, b: Entry): number => byRank(a.standing, b.standing) || a.found.id - b.found.id;

function refuseIfUnseen(standing: AppliedDecision | undefined, seen: Choice["seen"], by: string): void {
  if (seen === undefined ? !standing || standing.by === by : seen === (standing?.id ?? null)) return;
  const change = standing ? `${standing.by} has decided this as ${standing.verdict}` : "The decision was withdrawn";
  throw new RefusedError(`${change} in the meantime, and nothing was saved. Look again before you decide.`);
}

/**
 * A screening run as its reviewers have left it. Everyone's standing is in memory; records are read when asked for.
 * Another `storePath` is a new run that is about to replace the folder's, and learns what its decisions were about.
 */
export function openCohort(folder: string, storePath = join(folder, STORE_FILE)) {
  if (!existsSync(storePath))
    throw new RefusedError(
      `${folder} has no ${STORE_FILE}. Name the \`out\` folder of a finished \`chartsift screen\`.`,
    );
  let log = openDecisionLog(folder);
  if (storePath !== join(folder, STORE_FILE) && log.byPatient.size > 0) {
    const known = readEarlierRun(folder, (earlier) => protocolsKnownTo(earlier, log.byPatient));
    if (known) setEarlierProtocols(storePath, known);
  }
  const store = openReviewStore(storePath);
  const { protocol, deceased, failures } = store.run;
  const { criteria } = protocol;
  const entries = store.patients().map((found) => ({ found, standing: standingOf(found, criteria) }));
  const byPatient = new Map(entries.map((entry) => [entry.found.patient, entry]));
  const rejected = entries.filter(({ standing }) => standing.status === "ineligible").map(({ found }) => found.patient);
  const standings = () => entries.map(({ standing }) => standing);

  function entryOf(patient: string) {
    const entry = byPatient.get(patient);
    if (!entry) throw new RefusedError("That patient is not in this run. Reload the page.");
    return entry;
  }

  const placeOf = (patient: string) => firstWhere(entries.length, (at) => inOrder(entries[at], entryOf(patient)) >= 0);

  /** Gives the number of the patient's decisions whose criterion is gone. */
  function revise(patient: string): number {
    const entry = entryOf(patient);
    const record = store.record(entry.found.id);
    const { placed, orphaned } = placeDecisions(log.byPatient.get(patient) ?? [], record, store.run);
    entry.standing = applyDecisions(entry.found, record, placed, protocol);
    return orphaned;
  }

  let orphanedDecisions = 0;
  for (const patient of log.byPatient.keys()) if (byPatient.has(patient)) orphanedDecisions += revise(patient);
  const tally = createTally(criteria, { unreadableDecisions: log.unreadable, orphanedDecisions });
  for (const { standing } of entries) tally.count(standing, 1);
  entries.sort(inOrder);

  function rerank(patient: string): void {
    const [entry] = entries.splice(placeOf(patient), 1);
    tally.count(entry.standing, -1);
    revise(patient);
    tally.count(entry.standing, 1);
    entries.splice(placeOf(patient), 0, entry);
  }

  function catchUp(): void {
    const known = log.byPatient;
    log = openDecisionLog(folder);
    for (const patient of byPatient.keys())
      if (log.byPatient.get(patient)?.length !== known.get(patient)?.length) rerank(patient);
  }

  function decide({ patient, criterion, verdict, comment, seen }: Choice, by: string): void {
    const at = criteria.findIndex(({ id }) => id === criterion);
    if (at < 0) throw new RefusedError("That criterion is not in this run. Reload the page.");
    if (log.isBehind()) catchUp();
    const { found, standing } = entryOf(patient);
    const replaced = standing.decisions.find((each) => each.criterion === criterion);
    refuseIfUnseen(replaced, seen, by);
    const record = store.record(found.id);
    const was = record.verdicts[at].verdict;
    log.append({
      patient,
      criterion,
      action: verdict === null ? "withdraw" : verdict === was ? "confirm" : "override",
      verdict,
      was,
      comment,
      by,
      at: new Date().toISOString(),
      protocolHash: protocol.hash,
      evidenceHash: evidenceHash(criteria[at], record.verdicts[at], record),
      kind: criteria[at].kind,
      question: criteria[at].question,
      replaces: replaced?.id,
    });
    rerank(patient);
  }

  return {
    run: store.run,
    /** Whom the run ruled out, before any decision. */
    rejected,
    /** Best first. */
    standings,
    standing: (patient: string): Standing => entryOf(patient).standing,
    rank: (patient: string): number => placeOf(patient) + 1,
    record: (patient: string) => store.record(entryOf(patient).found.id),
    summary: (): ScreeningSummary => ({
      protocol,
      cohort: standings(),
      ...tally.totals(),
      deceased,
      failures,
      report: join(folder, "report.html"),
    }),
    /** The decision is on disk when this returns. It never replaces one that the reviewer has not seen. */
    decide: (choice: Choice, by: string): void => lockDecisions(folder, () => decide(choice, by)),
    /** Whether someone else has changed the log since it was read. */
    isBehind: (): boolean => log.isBehind(),
    close: store.close,
  };
}

import type { Patient } from "../../input/note.js";
import { type ChatModel, DRY_RUN } from "../../models/chat-model.js";
import { isoFromDay } from "../../text/day.js";
import { type Chart, type ChartOptions, openChart } from "./chart.js";
import { besideUnread, byRules, countsAgainst, type Decision, distinct, unlessSuperseded } from "./decision.js";
import { dropRepeats, type Passage } from "./drop-repeats.js";
import { askModel } from "./model/ask-model.js";
import { notedDeath, placeOfDeath, untilKnownAlive } from "./noted-death.js";
import type { Criterion, Rule } from "./protocol/protocol.js";
import type { ReportedPatient } from "./ranking/standing.js";
import { decide } from "./rules/decide.js";
import { silence } from "./rules/outcome.js";
import { byConcepts, type Selector, selectSentences, wholeRecord, withoutUnread } from "./select-sentences.js";
import { mayTurnOnNow, whereNowsDiffer } from "./under-both-nows.js";
import { accountOfUnread, unreadForCriterion } from "./unread.js";
import type { ScreenedPatient } from "./verdict.js";
import { lastContact, type SetAside } from "./vital-status.js";

export interface ScreenPatientOptions extends ChartOptions {
  reader: "rules" | "model" | "cascade";
  /** What a model reads. By default, the sentences that hold a criterion's concepts. */
  select?: Selector;
  /** Asks the model even about a patient whom the rules have ruled out. */
  askAll?: boolean;
  model?: ChatModel;
  signal?: AbortSignal;
}

/** What the rules made of a criterion. No model can settle one that turns on whether the dates were shifted. */
interface Ruling {
  decision: Decision;
  isFinal: boolean;
}

const notAsked = (reason: string): Decision => ({ verdict: "not asked", decidedBy: "rules", reason, evidence: [] });

function bySilence(reason: string, chart: Chart, criterion: Criterion): Decision {
  return byRules({ ...silence(reason), unread: unreadForCriterion(chart, criterion) }, criterion, chart);
}

function byRule(chart: Chart, criterion: Criterion, rule: Rule): Ruling {
  const { shifted } = chart;
  const decision = byRules(decide(chart, rule), criterion, chart);
  const torn =
    shifted && whereNowsDiffer(decision, byRules(decide(shifted, rule), criterion, shifted), criterion, shifted);
  return torn ? { decision: torn, isFinal: true } : { decision, isFinal: decision.verdict !== "unknown" };
}

/** Only notes that still stand can count against the patient. */
function byStandingNotes(ruling: Ruling, criterion: Criterion, again: () => Ruling): Ruling {
  const decision = unlessSuperseded(ruling.decision, criterion);
  if (decision === ruling.decision) return ruling;
  const standing = again();
  return countsAgainst(criterion, standing.decision) ? standing : { decision, isFinal: true };
}

/** A criterion that neither a rule nor a model has read. A default applies only if its concepts were sought in vain. */
function byNobody(chart: Chart, criterion: Criterion, reason: string): Decision {
  const evidence = distinct(selectSentences(chart, criterion));
  if (criterion.sets.length > 0 && evidence.length === 0)
    return bySilence("none of its concepts is mentioned", chart, criterion);
  return { verdict: "unknown", decidedBy: "rules", reason, evidence, open: true };
}

async function byModel(
  chart: Chart,
  criterion: Criterion,
  ruled: Decision | undefined,
  { model, select = byConcepts, signal }: ScreenPatientOptions & { model: ChatModel },
): Promise<Decision> {
  const selected = withoutUnread(chart, await select({ chart, criterion, evidence: ruled?.evidence ?? [], signal }));
  // The whole record is the baseline that the other selections are compared with, so it goes as it stands.
  const passages = select === wholeRecord ? selected : dropRepeats(selected, chart);
  if (passages.length === 0) return ruled ?? byNobody(chart, criterion, "there was nothing to send to the model");

  async function askOn(chart: Chart): Promise<Decision> {
    const now = chart.notes.some(({ note }) => note.date !== undefined) ? isoFromDay(chart.now) : undefined;
    const question = { text: criterion.question, inverted: criterion.inverted, now, passages };
    const { silent, ...decision } = await askModel(question, { model, signal });
    // What the rules found in doubt stays shown, whatever the model makes of it.
    if (decision.verdict === "unknown" && decision.evidence.length === 0 && ruled?.evidence.length) return ruled;
    const unread = unreadForCriterion(chart, criterion);
    if (silent && criterion.default) return bySilence(decision.reason, chart, criterion);
    const evidence = decision.evidence.flatMap(({ lastCopy, ...first }: Passage) =>
      lastCopy ? [first, lastCopy] : first,
    );
    // A model that was unsure, or that quoted nothing, has not found the record silent.
    const open = decision.verdict === "unknown" && !silent ? { open: true } : {};
    // Nothing that is unread undoes what the patient has.
    const isFound = decision.verdict === (criterion.inverted ? "not met" : "met");
    return besideUnread(
      unlessSuperseded({ ...decision, evidence, decidedBy: "model", ...open }, criterion),
      isFound ? [] : unread,
      criterion,
      chart,
    );
  }

  const today = await askOn(chart);
  // A dry run has no first answer, and must still count the second call.
  const hasFailed = today.verdict === "failed" && today.reason !== DRY_RUN;
  if (!chart.shifted || hasFailed || today.open || !mayTurnOnNow(criterion)) return today;
  return whereNowsDiffer(today, await askOn(chart.shifted), criterion, chart.shifted) ?? today;
}

/** One verdict for each criterion. The rules go first, and a patient whom they rule out costs no model call. */
export async function screenPatient(
  patient: Patient,
  options: ScreenPatientOptions,
  chart = openChart(patient, options),
): Promise<ScreenedPatient> {
  const { protocol, reader, model, askAll } = options;
  let standing: Chart | undefined;
  const rulings = protocol.criteria.map((criterion): Ruling | undefined => {
    if (criterion.atVisit) return { decision: notAsked("it is decided at the visit"), isFinal: true };
    const { rule } = criterion;
    if (!rule || reader === "model") return undefined;
    return byStandingNotes(byRule(chart, criterion, rule), criterion, () => {
      standing ??= openChart({ ...patient, notes: patient.notes.filter(({ superseded }) => !superseded) }, options);
      return byRule(standing, criterion, rule);
    });
  });
  const rulesOut = (criterion: Criterion, ruling?: Ruling) =>
    criterion.reviewed && ruling && countsAgainst(criterion, ruling.decision);
  const ruledOutBy = askAll ? undefined : protocol.criteria.find((criterion, at) => rulesOut(criterion, rulings[at]));

  function settle(criterion: Criterion, ruling: Ruling | undefined): Decision | Promise<Decision> {
    if (ruling?.isFinal) return ruling.decision;
    const decision = ruling?.decision;
    if (reader === "rules" || !model)
      return decision ?? byNobody(chart, criterion, "it has no rule, so it needs a model or a person");
    const parts = decision?.parts;
    if (ruledOutBy)
      return { ...notAsked(`the patient is ruled out by ${ruledOutBy.id}`), evidence: decision?.evidence ?? [], parts };
    return byModel(chart, criterion, decision, { ...options, model }).then((answered) => ({ ...answered, parts }));
  }

  const decisions = await Promise.all(
    protocol.criteria.map((criterion, position) => settle(criterion, rulings[position])),
  );
  const verdicts = protocol.criteria.map(({ id }, position) => ({
    patient: patient.id,
    criterion: id,
    ...decisions[position],
  }));
  return { patient: patient.id, verdicts };
}

export interface SentPatient extends Patient {
  /** If the patient is ruled out, the results need keep only passages of the cited notes. */
  brief?: boolean;
  /** The patient is screened even if a note tells of a death. */
  includeDeceased?: boolean;
  /** A note's word must not hide a reviewer's decisions, so it leaves the death in doubt. */
  hasDecisions?: boolean;
}

/** A patient's verdicts with what the ranking needs, or the death that sets the patient aside. */
export async function screenOne(
  patient: SentPatient,
  options: ScreenPatientOptions,
): Promise<ReportedPatient | SetAside> {
  const asOf = options.asOfIsDefault ? undefined : options.asOf;
  const { criteria } = options.protocol;
  const chart = openChart(patient, options);
  const last = lastContact(patient, asOf);
  const death = patient.includeDeceased ? undefined : notedDeath(patient, chart, asOf);
  if (death?.isFirm && !patient.hasDecisions)
    return { deceased: { patient: patient.id, lastContact: last, ...placeOfDeath(death) } };
  const screened = await screenPatient(patient, options, chart);
  return {
    ...screened,
    ...(death && { verdicts: untilKnownAlive(screened.verdicts, criteria, death) }),
    lastContact: last,
    unread: accountOfUnread(patient.id, chart, criteria),
  };
}

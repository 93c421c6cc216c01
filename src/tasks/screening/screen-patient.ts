import type { Patient } from "../../input/note.js";
import { type ChatModel, DRY_RUN } from "../../models/chat-model.js";
import { isoFromDay } from "../../text/day.js";
import { askModel } from "./ask-model.js";
import { type Chart, type ChartOptions, openChart } from "./chart.js";
import {
  besideUnread,
  byRules,
  countsAgainst,
  type Decision,
  distinct,
  unlessSuperseded,
  whereNowsDiffer,
} from "./decision.js";
import { dropRepeats, type Passage } from "./drop-repeats.js";
import { notedDeath, placeOfDeath, untilKnownAlive } from "./noted-death.js";
import type { Criterion, QuestionRule, Rule } from "./protocol/protocol.js";
import { mayTurnOnNow } from "./protocol/wording.js";
import { decide } from "./rules/decide.js";
import { type Outcome, outcome, silence } from "./rules/outcome.js";
import { asCriterion, questionsOf, questionsThatMatter } from "./rules/questions.js";
import { byConcepts, type Selector, selectSentences, wholeRecord, withoutUnread } from "./select-sentences.js";
import { accountOfUnread, unreadForCriterion } from "./unread.js";
import type { Evidence, ScreenedPatient } from "./verdict.js";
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

/** The criterion, and each question in its rule as one more. */
const withQuestions = (criterion: Criterion): Criterion[] => [
  criterion,
  ...questionsOf(criterion).map((leaf) => asCriterion(leaf, criterion)),
];

function bySilence(reason: string, chart: Chart, criterion: Criterion): Decision {
  return byRules({ ...silence(reason), unread: unreadFor(chart, criterion) }, criterion, chart);
}

const unreadFor = (chart: Chart, criterion: Criterion) =>
  withQuestions(criterion).flatMap((each) => unreadForCriterion(chart, each));

/** A question that nobody has answered, with the sentences that a person should read. */
function unanswered(chart: Chart, leaf: QuestionRule, criterion: Criterion): Outcome {
  const evidence = selectSentences(chart, asCriterion(leaf, criterion));
  return { ...outcome("unknown", `"${leaf.question}" needs a model or a person`, evidence), open: true };
}

function byRule(chart: Chart, criterion: Criterion, rule: Rule): Ruling {
  const decideOn = (chart: Chart) =>
    byRules(
      decide(chart, rule, (leaf) => unanswered(chart, leaf, criterion)),
      criterion,
      chart,
    );
  const decision = decideOn(chart);
  const torn = chart.shifted && whereNowsDiffer(decision, decideOn(chart.shifted), criterion, chart.shifted);
  // The answer to a question in the rule may settle it for both nows.
  if (torn) return { decision: torn, isFinal: questionsOf(criterion).length === 0 };
  return { decision, isFinal: decision.verdict !== "unknown" };
}

/** A verdict against the patient that quotes a superseded note is decided `again` without such notes. */
function byStandingNotes(ruling: Ruling, criterion: Criterion, again: () => Ruling): Ruling {
  const decision = unlessSuperseded(ruling.decision, criterion);
  if (decision === ruling.decision) return ruling;
  const standing = again();
  return countsAgainst(criterion, standing.decision) ? standing : { decision, isFinal: true };
}

/** A criterion that neither a rule nor a model has read. A default applies only if its concepts were sought in vain. */
function byNobody(chart: Chart, criterion: Criterion, reason: string): Decision {
  const evidence = distinct(selectSentences(chart, criterion));
  if (criterion.sets.length > 0 && evidence.length === 0 && questionsOf(criterion).length === 0)
    return bySilence("none of its concepts is mentioned", chart, criterion);
  return { verdict: "unknown", decidedBy: "rules", reason, evidence, open: true };
}

type Asking = ScreenPatientOptions & { model: ChatModel };

/** The sentences that a model reads for a criterion. */
async function passagesFor(
  chart: Chart,
  criterion: Criterion,
  evidence: readonly Evidence[],
  { select = byConcepts, signal }: Asking,
): Promise<Passage[]> {
  const selected = withoutUnread(chart, await select({ chart, criterion, evidence, signal }));
  // The whole record is the baseline that the other selections are compared with, so it goes as it stands.
  return select === wholeRecord ? selected : dropRepeats(selected, chart);
}

/** Puts a criterion's question to the model. Text that was copied forward is cited where it was first and last written. */
async function ask(chart: Chart, { question, inverted }: Criterion, passages: Passage[], options: Asking) {
  const now = chart.notes.some(({ note }) => note.date !== undefined) ? isoFromDay(chart.now) : undefined;
  const answer = await askModel({ text: question, inverted, now, passages }, options);
  const evidence = answer.evidence.flatMap(({ lastCopy, ...first }: Passage) => (lastCopy ? [first, lastCopy] : first));
  return { ...answer, evidence };
}

/** A dry run has no first answer, and must still count the calls that would follow. */
const hasFailed = ({ verdict, reason }: Decision) => verdict === "failed" && reason !== DRY_RUN;

/** The model's answer to the criterion's own question. `ruled` is what the rules could not settle. */
async function byModel(
  chart: Chart,
  criterion: Criterion,
  ruled: Decision | undefined,
  options: Asking,
): Promise<Decision> {
  // The other parts' sentences cannot answer a question that names no concept.
  const needsAll = questionsOf(criterion).some(({ sets }) => sets.length === 0);
  const sought = needsAll ? { ...criterion, sets: [] } : criterion;
  const passages = await passagesFor(chart, sought, ruled?.evidence ?? [], options);
  if (passages.length === 0) return ruled ?? byNobody(chart, criterion, "there was nothing to send to the model");

  async function askOn(chart: Chart): Promise<Decision> {
    const { silent, ...decision } = await ask(chart, criterion, passages, options);
    // What the rules found in doubt stays shown, whatever the model makes of it.
    if (decision.verdict === "unknown" && decision.evidence.length === 0 && ruled?.evidence.length) return ruled;
    if (silent && criterion.default) return bySilence(decision.reason, chart, criterion);
    // A model that was unsure, or that quoted nothing, has not found the record silent.
    const open = decision.verdict === "unknown" && !silent ? { open: true } : {};
    // Unread text cannot overturn a finding that was quoted, only an absence.
    const isFound = decision.verdict === (criterion.inverted ? "not met" : "met");
    return besideUnread(
      unlessSuperseded({ ...decision, decidedBy: "model", ...open }, criterion),
      isFound ? [] : unreadFor(chart, criterion),
      criterion,
      chart,
    );
  }

  const today = await askOn(chart);
  if (!chart.shifted || hasFailed(today) || today.open || !mayTurnOnNow(criterion)) return today;
  return whereNowsDiffer(today, await askOn(chart.shifted), criterion, chart.shifted) ?? today;
}

type LeafAnswer = Outcome & Pick<Decision, "reply">;

/** The model's answer to one question in a rule. */
async function askLeaf(chart: Chart, leaf: QuestionRule, whole: Criterion, options: Asking): Promise<LeafAnswer> {
  const criterion = asCriterion(leaf, whole);
  const passages = await passagesFor(chart, criterion, [], options);
  if (passages.length === 0)
    return { ...outcome("unknown", `there was nothing to send to the model for "${leaf.question}"`, []), open: true };
  const { verdict, reason, evidence, reply, silent } = await ask(chart, criterion, passages, options);
  const unread = verdict === "met" ? [] : unreadForCriterion(chart, criterion);
  if (silent) return { ...silence(reason), unread, byModel: true };
  if (verdict === "met" || verdict === "not met")
    return { ...outcome(verdict, reason, evidence), unread, byModel: true };
  return { ...outcome("unknown", reason, evidence), open: true, byModel: true, failed: verdict === "failed", reply };
}

/** Decides a rule that holds questions. They are asked one by one, since an answer may make the rest needless. */
async function byQuestions(chart: Chart, criterion: Criterion, rule: Rule, options: Asking): Promise<Decision> {
  async function askOn(chart: Chart, answers: Map<QuestionRule, LeafAnswer>): Promise<Decision> {
    const result = decide(chart, rule, (leaf) => answers.get(leaf) ?? unanswered(chart, leaf, criterion));
    const open = questionsThatMatter(rule, result);
    const next = open.find((leaf) => !answers.has(leaf));
    if (next) return askOn(chart, answers.set(next, await askLeaf(chart, next, criterion, options)));
    const decision = unlessSuperseded(byRules(result, criterion, chart), criterion);
    const failure = open.map((leaf) => answers.get(leaf)).find((answer) => answer?.failed);
    if (!failure) return decision;
    return { ...decision, verdict: "failed", decidedBy: "model", reason: failure.reason, reply: failure.reply };
  }

  const answers = new Map<QuestionRule, LeafAnswer>();
  const today = await askOn(chart, answers);
  if (!chart.shifted || hasFailed(today)) return today;
  const timeless = new Map([...answers].filter(([leaf]) => !mayTurnOnNow(leaf)));
  return whereNowsDiffer(today, await askOn(chart.shifted, timeless), criterion, chart.shifted) ?? today;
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
    const asking = { ...options, model };
    if (reader !== "model" && criterion.rule && questionsOf(criterion).length > 0)
      return byQuestions(chart, criterion, criterion.rule, asking);
    return byModel(chart, criterion, decision, asking).then((answered) => ({ ...answered, parts }));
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
  /** A reviewer has decided on this patient, so a death that only a note tells of does not hide them. */
  hasDecisions?: boolean;
}

/** A patient's verdicts with what the ranking needs, or the death that sets the patient aside. */
export async function screenOne(
  patient: SentPatient,
  options: ScreenPatientOptions,
): Promise<ScreenedPatient | SetAside> {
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
    unread: accountOfUnread(patient.id, chart, criteria.flatMap(withQuestions)),
  };
}

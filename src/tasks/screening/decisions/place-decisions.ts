import { sha256 } from "../../../platform/sha256.js";
import { compareQuestions } from "../protocol/wording.js";
import type { Decision } from "../ranking/decision.js";
import type { CitedQuote, CitedRecord } from "../ranking/pack-patient.js";
import type { ReportedCriterion } from "../ranking/standing.js";
import { decisionId } from "./decision-log.js";
import type { StoredRun } from "./review-store.js";

/** Sums up what a reviewer judges: the question, the verdict and the quotes. Notes may be renamed or reordered. */
export function evidenceHash(
  { question, inverted }: ReportedCriterion,
  { verdict, quotes }: { verdict: string; quotes: readonly CitedQuote[] },
  { notes }: CitedRecord,
): string {
  const cited = quotes.map(([note, start, end]) => [notes[note].hash, notes[note].date, start, end].join());
  const judged = JSON.stringify([question, inverted ?? false, verdict, cited.sort()]);
  return sha256(judged).slice(0, 16);
}

type Asked = Pick<ReportedCriterion, "kind" | "question">;

/** A decision, with what is known of its criterion and of the protocol that held it. */
interface Traced {
  decision: Decision;
  asked?: Asked;
  before?: readonly ReportedCriterion[];
}

const isSame = (a: Asked, b: Asked): boolean => a.kind === b.kind && a.question === b.question;

/** "E3" and "excl_4a" are places in a list, which the next draft may fill with anything. "HBA1C" and "DM2" are names. */
const isNumbered = (id: string): boolean =>
  /^(?:(?:[iecq]|in|ex|(?:in|ex)cl?|(?:in|ex)clusion|crit|criteri(?:on|a)|item)[\W_]*){0,2}\d+(?:[\W_]\d+)*[\W_]?[a-z]?$/i.test(
    id,
  );

export function traceDecision(
  decision: Decision,
  record: CitedRecord,
  { protocol, earlierProtocols = [] }: StoredRun,
): Traced {
  const { criterion, kind, question, protocolHash, was } = decision;
  const isOwn = (each: ReportedCriterion) => each.id === criterion && (question ?? each.question) === each.question;
  const before = [...earlierProtocols, protocol].find(
    ({ hash, criteria }) => hash === protocolHash && criteria.some(isOwn),
  )?.criteria;
  if (kind && question !== undefined) return { decision, before, asked: { kind, question } };
  if (before) return { decision, before, asked: before.find(isOwn) };
  // The evidence hash covers the question, so it finds the criterion if the quotes are unchanged or there were none.
  const proven = protocol.criteria.filter((each, at) =>
    [record.verdicts[at].quotes, []].some(
      (quotes) => evidenceHash(each, { verdict: was, quotes }, record) === decision.evidenceHash,
    ),
  );
  // The hash does not cover the kind, but a drafted id such as "E3" tells it.
  const initial = /^([IE])\d+$/.exec(criterion)?.[1].toLowerCase() ?? "";
  return { decision, asked: proven.find(isOwn) ?? proven.find((each) => each.kind.startsWith(initial)) };
}

function isReplaced(earlier: Traced & { id: string }, { decision, asked }: Traced): boolean {
  if (decision.question !== undefined) return decision.replaces === earlier.id;
  // In 0.2.0 a line replaced whatever had its id. That holds unless the two are known to decide different criteria.
  const areApart = decision.verdict !== null && asked && earlier.asked && !isSame(asked, earlier.asked);
  return decision.criterion === earlier.decision.criterion && !areApart;
}

/** Whether the criterion that now has the decision's id, at `at`, is safely the same one in other words. */
function isReworded(
  { decision, asked, before = [] }: Traced,
  at: number,
  record: CitedRecord,
  run: StoredRun,
): boolean {
  const { criteria } = run.protocol;
  const now = criteria[at];
  if (!asked) return !isNumbered(now.id);
  if (asked.kind !== now.kind || before.some((each) => isSame(each, now))) return false;
  const hasMoved = (old: ReportedCriterion) => criteria.some((each) => isSame(each, old) && each.id !== old.id);
  if (!isNumbered(now.id) && !before.some(hasMoved)) return true;
  const likeness = compareQuestions(asked.question, now.question);
  if (likeness !== "adds words") return likeness === "alike";
  const found = record.verdicts[at];
  return found.quotes.length > 0 && evidenceHash({ ...now, ...asked }, found, record) === decision.evidenceHash;
}

/** Where the decision's criterion is in today's protocol, or -1. */
function placeOf(traced: Traced, record: CitedRecord, run: StoredRun): number {
  const { decision, asked, before = [] } = traced;
  const { criteria } = run.protocol;
  const at = criteria.findIndex(({ id }) => id === decision.criterion);
  const twins = asked ? criteria.filter((each) => isSame(each, asked)) : [];
  if (twins.includes(criteria[at])) return at;
  // A twin that the old protocol already had is another criterion, and not this one renumbered.
  const moved = twins.find((twin) => !before.some((each) => each.id === twin.id && isSame(each, twin)));
  if (moved) return criteria.indexOf(moved);
  return at >= 0 && isReworded(traced, at, record, run) ? at : -1;
}

/** The last decision on each criterion, in the protocol's order. */
export type Placed = (Decision | undefined)[];

/** Follows one patient's decisions to today's criteria, and counts those whose criterion is gone. */
export function placeDecisions(log: readonly Decision[], record: CitedRecord, run: StoredRun) {
  const placed: Placed = [];
  let orphaned = 0;
  const lines = log.map((decision) => ({ ...traceDecision(decision, record, run), id: decisionId(decision) }));
  for (const [number, line] of lines.entries()) {
    if (lines.slice(number + 1).some((later) => isReplaced(line, later))) continue;
    const at = placeOf(line, record, run);
    if (at >= 0) placed[at] = line.decision;
    else if (line.decision.verdict !== null) orphaned++;
  }
  return { placed, orphaned };
}

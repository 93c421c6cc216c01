import { stemsOf } from "../../mapper/read-fact.js";
import type { Group } from "../../ontology/concept.js";
import { cached } from "../../platform/collections.js";
import { formatCount } from "../../platform/format.js";
import type { Unread } from "../../timeline/event.js";
import { type Chart, isWithin } from "./chart.js";
import { type Criterion, leavesOf, type NamedSet, type Rule } from "./protocol/protocol.js";
import type { RecordFailure } from "./verdict.js";

/** The groups of concepts that a kind of row is about. Diagnosis codes also tell of drugs, allergies and operations. */
const GROUP_OF: Partial<Record<NonNullable<Unread["of"]>, Group>> = {
  result: "lab",
  medication: "drug",
  allergy: "drug",
  procedure: "procedure",
};
/** The names of a larger set hold nearly every word. */
const MOST_MEMBERS = 200;

const stemsOfSets = new WeakMap<NamedSet, Set<string>>();

function stemsIn(set: NamedSet): Set<string> {
  return cached(stemsOfSets, set, () => {
    const named = set.ids().length > MOST_MEMBERS ? set.roots : [...set.roots, ...set.concepts()];
    return new Set(named.flatMap(({ name }) => stemsOf(name)));
  });
}

const mayBeAnything = ({ of, stems }: Unread) => !stems && !(of && GROUP_OF[of]);

function mayBeIn({ of, stems }: Unread, set: NamedSet): boolean {
  const group = of && GROUP_OF[of];
  if (group && set.roots.length > 0 && !set.roots.some((root) => root.group === group)) return false;
  if (!stems) return true;
  const isOfNoIllness = set.roots.every((root) => root.group === "lab" || root.group === "drug");
  if (of === "condition" && isOfNoIllness) return false;
  // "Misuses drugs" may be drug abuse, and "victim of intimate partner abuse" is not.
  return 2 * stems.filter((stem) => stemsIn(set).has(stem)).length >= stems.length;
}

function bearsOnLeaf(unread: Unread, rule: Rule, chart: Chart): boolean {
  if (rule.kind === "age" || rule.kind === "sex") return !unread.of && unread.why === "text that is not in English";
  if (!("set" in rule)) return false;
  if (unread.of === (rule.kind === "allergy" ? "medication" : "allergy")) return false;
  const window = rule.kind === "mention" ? rule.happenedWithin : rule.kind === "allergy" ? undefined : rule.within;
  return !(window && isWithin(unread.written, window, chart) === "not met") && mayBeIn(unread, rule.set);
}

/** What is unread and might have answered a rule itself. Nothing bears on one that only joins others. */
export const unreadForLeaf = (chart: Chart, rule: Rule): Unread[] =>
  chart.unread.filter((unread) => bearsOnLeaf(unread, rule, chart));

/** What is unread and might have answered a criterion. One that names nothing may turn on any text or code. */
export function unreadForCriterion(chart: Chart, { rule, sets }: Criterion): Unread[] {
  if (rule) return leavesOf(rule).flatMap((leaf) => unreadForLeaf(chart, leaf));
  return chart.unread.filter((unread) => (sets.length > 0 ? sets.some((set) => mayBeIn(unread, set)) : !unread.stems));
}

/** One entry for all that is unread and may matter. It names the first place, and quotes nothing. */
export function accountOfUnread(
  patient: string,
  chart: Chart,
  criteria: readonly Criterion[],
): RecordFailure | undefined {
  if (chart.unread.length === 0) return undefined;
  const bearing = new Set(
    criteria.flatMap((criterion) => (criterion.atVisit ? [] : unreadForCriterion(chart, criterion))),
  );
  const [first, ...more] = chart.unread.filter((unread) => bearing.has(unread) || mayBeAnything(unread));
  if (!first) return undefined;
  const others = more.length > 0 ? `, and ${formatCount(more.length)} more rows or passages` : "";
  return { file: first.evidence.note.id, patient, reason: `not read: ${first.why}${others}`, partlyRead: true };
}

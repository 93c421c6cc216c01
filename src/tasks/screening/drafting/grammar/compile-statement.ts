import { type Concept, starterId } from "../../../../ontology/concept.js";
import type { Duration } from "../../../../text/day.js";
import { having, holds, rewrite } from "../../../../text/patterns.js";
import type { Vocabulary } from "./create-vocabulary.js";
import { conceptsOf, joinRules, type Kind, type Piece, type WrittenRule } from "./piece.js";

/** What a criterion says about one of the things in it. */
interface Modifiers {
  /** Of history, current, former, taking, diagnosed, family, anyone and allergy. */
  roles: ReadonlySet<string>;
  window?: Duration;
  isAcute?: boolean;
}

const DRUG_ALLERGY = starterId("drug allergy");

const writeWindow = ({ amount, unit }: Duration): string => `${amount} ${unit}${amount === 1 ? "" : "s"}`;

const isEvent = (concept: Concept, { hasCourse }: Vocabulary): boolean =>
  concept.group === "procedure" || (hasCourse(concept, "event") && !hasCourse(concept, "dormant"));

function ruleFor(
  concept: Concept,
  set: unknown,
  modifiers: Modifiers,
  vocabulary: Vocabulary,
): WrittenRule | undefined {
  const { roles, window } = modifiers;
  const { group, types } = concept;
  const within = window && writeWindow(window);
  const isEver = roles.has("history") && !within;
  const isNow = roles.has("current") && !roles.has("history") && !within;
  if (concept.codes.includes(DRUG_ALLERGY)) return within || roles.has("family") ? undefined : { allergy: "any drug" };
  if (roles.has("allergy")) return group === "drug" && !within && !roles.has("family") ? { allergy: set } : undefined;
  if (roles.has("taking") && group !== "drug" && group !== "procedure") return undefined;
  if (roles.has("family") || roles.has("anyone")) {
    const subject = roles.has("family") ? "family" : ["patient", "family"];
    return within || group === "drug" ? undefined : { mention: set, subject };
  }
  if (roles.has("former")) {
    const ended = { all: [{ mention: set }, { not: { mention: set, current: true } }] };
    return roles.has("current") ? { mention: set, within } : within ? undefined : ended;
  }
  if (group === "drug") {
    // A bare "alcohol" is mostly half of a phrase, and a bare "glucose" a test.
    if (!roles.has("taking") && (types.includes("substance") || (roles.size === 0 && !within))) return undefined;
    if (isEver) return { mention: set };
    // "Takes no medications" says nothing of marijuana.
    if (types.includes("substance")) return within ? { mention: set, within } : { mention: set, current: true };
    return { medication: set, within };
  }
  if (within) {
    const isDated = roles.has("diagnosed") ? !roles.has("current") && roles.size === 1 : isEvent(concept, vocabulary);
    return { mention: set, [isDated && !roles.has("taking") ? "happenedWithin" : "within"]: within };
  }
  if (isEver) return { mention: set };
  const { hasCourse } = vocabulary;
  if (hasCourse(concept, "maternal")) {
    return joinRules("all", [
      { sex: "female", default: "met" },
      { mention: set, current: true },
    ]);
  }
  const isPassing = (group === "finding" || hasCourse(concept, "passing")) && !hasCourse(concept, "lasting");
  if (isNow || isPassing || modifiers.isAcute || roles.has("taking")) return { mention: set, current: true };
  return group === "procedure" || isEvent(concept, vocabulary) ? { mention: set } : { mention: set, status: "active" };
}

/** The rule for a concept, or undefined where the modifiers do not fit it, as in "taking hypertension". */
function conceptRule(piece: Piece, modifiers: Modifiers, vocabulary: Vocabulary) {
  const { concepts = [], except: stated = [], near, isAcute } = piece;
  const { nameOf, meaningsOf, dormantKinds, seldomMeant } = vocabulary;
  const { roles, window } = modifiers;
  const meanings = concepts.flatMap((named) => meaningsOf(named).map((concept) => ({ named, concept })));
  return joinRules(
    "any",
    meanings.map(({ named, concept }) => {
      const unmeant = roles.has("allergy") ? [] : [named, concept].flatMap(seldomMeant);
      // Epilepsy tells of seizures, but not of one in the past year.
      const isOfLate = roles.has("current") || (window !== undefined && isEvent(concept, vocabulary));
      const except = [...new Set([...stated, ...unmeant, ...(isOfLate ? dormantKinds(concept) : [])])];
      const set = except.length > 0 ? { include: nameOf(concept), except: except.map(nameOf) } : nameOf(concept);
      const rule = ruleFor(concept, set, { ...modifiers, isAcute }, vocabulary);
      return rule && near ? { ...rule, near: { terms: near } } : rule;
    }),
  );
}

interface Item {
  thing: Piece;
  before: Piece[];
  after: Piece[];
}

const MODIFIERS = ["history", "current", "former", "taking", "diagnosed", "family", "anyone", "allergy", "window"];
const MODIFIER = `(${MODIFIERS.join("|")})`;
const JOINT = "(comma|or|and|slash|with)";
const THING = "(concept|rule|years)";
const ITEM = `(${MODIFIER} ${JOINT}*)* ${THING} ${MODIFIER}*`;

function itemsOf(pieces: readonly Piece[]): { items: Item[]; joints: Piece[] } {
  const items: Item[] = [];
  const joints: Piece[] = [];
  let before: Piece[] = [];
  let open: Item | undefined;
  for (const piece of pieces) {
    if (MODIFIERS.includes(piece.role)) (open?.after ?? before).push(piece);
    else if (holds([piece], THING)) {
      open = { thing: piece, before, after: [] };
      items.push(open);
      before = [];
    } else {
      // The "or" of "current or past" joins no things.
      if (before.length === 0) joints.push(piece);
      open = undefined;
    }
  }
  return { items, joints };
}

/** How the things are joined, or undefined where people write the same words for both. */
function joinOf(items: readonly Item[], joints: readonly Piece[], kind: Kind): "any" | "all" | undefined {
  const areTests = items.every(({ thing }) => thing.role !== "concept");
  if (holds(joints, "with"))
    return joints.length === 1 && (items[1].thing.role === "rule" || holds(items[1].before, "taking"))
      ? "all"
      : undefined;
  if (holds(joints, "or")) return holds(joints, "and") ? undefined : "any";
  if (holds(joints, "and")) {
    // "Patients with asthma and COPD" often names two groups.
    if (kind === "exclusion") return areTests && joints.length === 1 ? "all" : undefined;
    return items.filter(({ thing }) => thing.role === "concept").length <= 2 ? "all" : undefined;
  }
  if (kind === "exclusion" || joints.length === 0) return "any";
  if (areTests) return "all";
  // "DVT/PE".
  return holds(joints, "^ slash+ $") ? "any" : undefined;
}

function timed(rule: WrittenRule, { roles, window }: Modifiers): WrittenRule | undefined {
  if ([...roles].some((role) => !["history", "current", "diagnosed"].includes(role))) return undefined;
  const join = "any" in rule ? "any" : "all";
  if (join in rule) {
    const parts = (rule[join] as WrittenRule[]).map((part) => timed(part, { roles, window }));
    return joinRules(join, parts);
  }
  if ("age" in rule) return window ? undefined : rule;
  const which = roles.has("history") && "measurement" in rule ? "any" : undefined;
  return { ...rule, which, within: window && writeWindow(window) };
}

/** Compiles things in a list. Words before one carry on to the next, and words after the last reach back. */
function compileList(pieces: readonly Piece[], kind: Kind, vocabulary: Vocabulary): WrittenRule | undefined {
  if (!holds(pieces, `^ ${ITEM} (${JOINT}+ ${ITEM})* $`)) return undefined;
  const { items, joints } = itemsOf(pieces);
  const join = joinOf(items, joints, kind);
  const areEvents = (item: Item) => conceptsOf([item.thing]).some((concept) => isEvent(concept, vocabulary));
  // In "stage IV lung or breast cancer", the stage may be of both.
  if (items.length > 1 && items.some(({ thing }) => thing.role === "concept" && thing.rule)) return undefined;
  const rules = items.map((item, position) => {
    const lead = items.slice(0, position + 1).findLast(({ before }) => before.length > 0);
    const next = items
      .slice(position)
      .find((other) => other.after.length > 0 || (other !== item && other.before.length > 0));
    const last = next === item || next?.before.length === 0 ? next : undefined;
    const words = [...(lead?.before ?? []), ...(last?.after ?? [])];
    const windows = having(words, "window");
    // In "heart failure or a stroke within 6 months", the window may or may not reach back.
    if (last && holds(last.after, "window") && areEvents(last) !== areEvents(item)) return undefined;
    if (next && !last && holds(next.after, "window") && next.before.every(({ role }) => role === "history"))
      return undefined;
    const roles = new Set(words.map(({ role }) => role).filter((role) => role !== "window"));
    const isMaternal = conceptsOf([item.thing]).some((concept) => vocabulary.hasCourse(concept, "maternal"));
    if (lead !== item && (isMaternal || item.thing.role !== "concept")) roles.delete("history");
    const modifiers = { roles, window: windows[0]?.window };
    if (windows.length > 1) return undefined;
    const { role, rule } = item.thing;
    const parts = role === "concept" ? [conceptRule(item.thing, modifiers, vocabulary)] : [];
    return joinRules("all", rule ? [...parts, timed(rule, modifiers)] : parts);
  });
  return join && joinRules(join, rules);
}

const ANY_SEX = { any: [{ sex: "female" }, { sex: "male" }] };

function splitBefore(pieces: readonly Piece[], starts: (piece: Piece) => boolean): Piece[][] {
  const parts: Piece[][] = [[]];
  for (const piece of pieces) {
    if (starts(piece)) parts.push([]);
    parts[parts.length - 1].push(piece);
  }
  return parts.filter((part) => part.length > 0);
}

/** Lists, each of which may be denied: "diabetes without neuropathy or retinopathy". */
function compileDenials(pieces: readonly Piece[], kind: Kind, vocabulary: Vocabulary): WrittenRule | undefined {
  const parts = splitBefore(pieces, ({ role }) => role === "not");
  const joints: Piece[] = [];
  const rules = parts.map((part) => {
    const list = rewrite(part, "(comma|and|or|with)+ $", (match) => {
      joints.push(...match);
      return [];
    });
    if (list[0]?.role !== "not")
      return parts.length > 1 && holds(list, "or|comma") ? undefined : compileList(list, kind, vocabulary);
    // What is denied is read as a list of exclusions is.
    const denied = holds(list, "(concept|rule) .* and")
      ? undefined
      : compileList(list.slice(1), "exclusion", vocabulary);
    return denied && { not: denied };
  });
  const isAny = holds(joints, "or") || (kind === "exclusion" && holds(joints, "comma"));
  // "Not pregnant or not nursing" seldom means what it says.
  return isAny ? undefined : joinRules("all", rules);
}

function compileClause(clause: readonly Piece[], kind: Kind, vocabulary: Vocabulary): WrittenRule | undefined {
  if (kind === "exclusion" && holds(clause, "no|must")) return undefined;
  // "Women must be past the menopause" asks nothing of men.
  if (holds(clause, `(${THING}|sex) .* must | sex .* means`)) return undefined;
  if (kind === "inclusion" && holds(clause, "sex") && holds(clause, "no|not|rule|excluded")) return undefined;
  let pieces = rewrite(clause, "must | comma? anchor | label | following | ^ (means|to|stop)+", () => []);
  pieces = rewrite(pieces, "within $", () => ({ role: "history" }));
  pieces = rewrite(pieces, "open (window|history|current|or|and|slash|years|anysex)+ close", (match) =>
    match.slice(1, -1),
  );
  pieces = rewrite(pieces, "no", () => ({ role: "not" }));
  pieces = rewrite(
    pieces,
    "comma (?=window) | (?<=history|current|diagnosed|taking|allergy|window) (with|means) (?=concept)",
    (match) => (match[0].role === "with" && holds(pieces, "concept .* with") ? undefined : []),
  );
  // "Anemia (hemoglobin < 10 g/dL)" is what its definition says.
  pieces = rewrite(
    pieces,
    "^ with? concept (comma? means | open means?) rule ((or|and|comma)+ rule)* close? $",
    (match) => match.slice(match.findIndex(({ role }) => role === "rule")).filter(({ role }) => role !== "close"),
  );
  const isMaternal = (states: Piece[]) =>
    conceptsOf(states).every((concept) => vocabulary.hasCourse(concept, "maternal"));
  // Nobody means both at once by "pregnant and nursing women".
  pieces = rewrite(pieces, "concept and concept", (match) =>
    isMaternal(match) ? [match[0], { ...match[1], role: "or" }, match[2]] : undefined,
  );
  pieces = rewrite(pieces, "concept sex", ([state, sex]) =>
    isMaternal([state]) ? [state] : holds(pieces, "or|comma|and") ? undefined : [sex, state],
  );
  // "Diabetes treated with insulin".
  pieces = rewrite(pieces, "(?<=concept) current? taking (?=concept)", (match) => [
    { ...match[0], role: "with" },
    ...match,
  ]);
  const isRefusal = holds(pieces, "excluded $");
  if (isRefusal) pieces = pieces.slice(0, -1);

  const person: Piece[] = [];
  const joint = kind === "inclusion" ? "(with|comma|and|means)" : "(with|means)";
  pieces = rewrite(
    pieces,
    `^ (${joint}|comma)* ((years|sex|anysex) ${joint}*)* (?<=.) (?!or|comma|and|years|sex|anysex)`,
    (match) => {
      person.push(...match);
      return [];
    },
  );
  // A rule for pregnancy asks for the sex itself.
  const impliesSex = holds(pieces, "concept") && !holds(pieces, "rule|not") && isMaternal(pieces);
  const who = having(person, "years", "sex").flatMap(({ rule }) =>
    impliesSex && rule?.sex === "female" ? [] : [rule],
  );
  if (having(person, "sex").length > 1) return undefined;
  if (pieces.length === 0 && who.length === 0)
    return holds(person, "anysex") && kind === "inclusion" ? ANY_SEX : undefined;
  const rule = joinRules("all", pieces.length > 0 ? [...who, compileDenials(pieces, kind, vocabulary)] : who);
  return rule && isRefusal && kind === "inclusion" ? { not: rule } : rule;
}

/** The rule for a criterion whose every piece has its place in the grammar, or else undefined. */
export function compileStatement(
  pieces: readonly Piece[],
  kind: Kind,
  vocabulary: Vocabulary,
): WrittenRule | undefined {
  const trimmed = rewrite(pieces, "(stop|comma|and)+ $", () => []);
  const clauses = splitBefore(trimmed, ({ role }) => role === "stop");
  // Across a semicolon, a tense or window may or may not carry on.
  if (clauses.length > 1 && holds(trimmed, "concept") && holds(trimmed, "window|history|current|family|allergy|not|no"))
    return undefined;
  return joinRules(
    kind === "inclusion" ? "all" : "any",
    clauses.map((clause) => compileClause(clause, kind, vocabulary)),
  );
}

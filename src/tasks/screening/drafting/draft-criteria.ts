import { holds, rewrite } from "../../../text/patterns.js";
import { anyOf, wordsIn } from "../protocol/wording.js";
import type { Grammar } from "./grammar/create-grammar.js";
import { conceptsOf, joinRules, type Kind, type Piece, type WrittenRule } from "./grammar/piece.js";
import type { Trial } from "./read-trials.js";
import { type Entry, splitCriteria } from "./split-criteria.js";

/**
 * What a line does to the list after it.
 * - `choice`: the entries make one criterion, as inclusions do under "one of the following".
 * - `plain`: each entry is read with the line's own words before it: "History of any of the following".
 * - `preamble`: it only announces the list.
 * - `opaque`: it may narrow the entries in a way that is not understood: "Cohort B".
 */
type LeadIn = "choice" | "plain" | "preamble" | "opaque";

const CHOICE = new RegExp(String.raw`\b(?:${anyOf("choice")}|${anyOf("at least")}\b.*${anyOf("following")})\b`, "i");
const SUBGROUP = wordsIn("subgroup");
const ANNOUNCES = wordsIn("announces");
const ENDS_IN_OR = new RegExp(String.raw`\b${anyOf("or")}[,:]?$`, "i");
const STARTS_WITH_OR = new RegExp(String.raw`^${anyOf("or")}\b`, "i");
const OPENS_LIST = new RegExp(String.raw`(?::|${anyOf("following")}\.?)$`);

const withoutListWords = (pieces: readonly Piece[]): Piece[] =>
  rewrite(pieces, "anyof | allof | following | label | means", () => []);

/** Whether the line names something that could be a criterion by itself. */
const namesThing = (pieces: readonly Piece[]): boolean =>
  holds(pieces, "concept|test|level|range|period|count|amount|age|female|male");

function readLeadIn(
  { text, isListed }: Pick<Entry, "text" | "isListed">,
  pieces: readonly Piece[],
  kind: Kind,
): LeadIn {
  const denies = holds(pieces, "no|not|excluded");
  if (kind === "inclusion" ? CHOICE.test(text) && !denies : holds(pieces, "allof")) return "choice";
  if (
    holds(withoutListWords(pieces), "^ (must|with|no|not|history|current|window|anchor|taking|allergy|stop|comma)* $")
  ) {
    return "plain";
  }
  const narrows =
    SUBGROUP.test(text) || namesThing(pieces) || holds(pieces, "window|except") || (kind === "inclusion" && denies);
  const isTitle = !/[:.]$/.test(text);
  return !narrows && !isListed && (isTitle || ANNOUNCES.test(text)) ? "preamble" : "opaque";
}

export interface DraftedCriterion {
  id: string;
  kind: Kind;
  /** The trial's wording, after that of any heading that it stands under. */
  text: string;
  rule?: WrittenRule;
  /** The rule is of a model's rewording. */
  reworded?: string;
  atVisit: boolean;
  /** Its words may not be all of it, as when it is one of several alternatives, so that it must get no rule. */
  isFragment: boolean;
  concepts: string[];
}

type Drafted = Omit<DraftedCriterion, "id">;

/** What the entries of a list stand under. */
interface Lead {
  kind: Kind;
  text: string;
  pieces: Piece[];
  isFragment: boolean;
}

const wording = ({ text, entries }: Entry): string =>
  entries.length === 0 ? text : `${text} ${entries.map((entry) => `• ${wording(entry)}`).join(" ")}`;

/** "A, or" and "or B" on lines of their own are one criterion. */
function joinAlternatives(entries: readonly Entry[]): Entry[] {
  const joined: Entry[] = [];
  for (const entry of entries) {
    const last = joined.at(-1);
    if (last && (ENDS_IN_OR.test(wording(last)) || STARTS_WITH_OR.test(entry.text))) {
      joined[joined.length - 1] = { ...last, text: `${wording(last)} ${wording(entry)}`, entries: [] };
    } else joined.push(entry);
  }
  return joined;
}

/** Consent or an opinion is its subject, and nothing in it could be read from a chart. */
function isAtVisit(pieces: readonly Piece[]): boolean {
  return holds(pieces, "^ [^concept]* visit") && !holds(pieces, "age|adult|test|level|range");
}

function compileEntry(entry: Entry, lead: readonly Piece[], kind: Kind, grammar: Grammar): WrittenRule | undefined {
  const own = grammar.read(entry.text);
  if (entry.entries.length === 0) return grammar.compile([...lead, ...own], kind);
  if (namesThing(own) || holds(own, "no|not|excluded")) return undefined;
  const isAny = holds(own, "anyof") || (kind === "exclusion" && !holds(own, "allof"));
  const parts = entry.entries.map((part) => compileEntry(part, [...lead, ...withoutListWords(own)], kind, grammar));
  return joinRules(isAny ? "any" : "all", parts);
}

function draftEntries(entries: readonly Entry[], outer: Lead, grammar: Grammar): Drafted[] {
  const { kind } = outer;
  const listed = joinAlternatives(entries);
  // "A; B; or C" makes alternatives of the whole of a nested list.
  let isFragment = outer.isFragment || (kind === "inclusion" && outer.text !== "" && listed.length < entries.length);
  return listed.flatMap((entry): Drafted[] => {
    const own = grammar.read(entry.text);
    const leadIn = readLeadIn(entry, own, kind);
    const hasList = entry.entries.length > 0;
    if (hasList && leadIn !== "choice" && !(leadIn === "opaque" && entry.isListed)) {
      const pieces = leadIn === "plain" ? [...outer.pieces, ...withoutListWords(own)] : outer.pieces;
      const text = `${outer.text}${entry.text.replace(/[\s.:]*$/, ":")} `;
      return draftEntries(
        entry.entries,
        { kind, text, pieces, isFragment: isFragment || leadIn === "opaque" },
        grammar,
      );
    }
    const pieces = hasList ? grammar.read(wording(entry)) : own;
    const rule = isFragment ? undefined : compileEntry(entry, outer.pieces, kind, grammar);
    const concepts = conceptsOf(pieces).map(grammar.nameOf);
    const drafted = {
      kind,
      text: outer.text + wording(entry),
      rule,
      atVisit: !rule && isAtVisit(pieces),
      isFragment,
      concepts,
    };
    // After "One of the following:" with nothing indented under it, any later line may be one of its entries.
    const opensList = !hasList && OPENS_LIST.test(entry.text);
    const isIdle = leadIn === "preamble" || (leadIn === "plain" && !holds(own, "no|not|window|taking|allergy"));
    if (opensList && !isIdle) isFragment = true;
    return [drafted];
  });
}

const top = (kind: Kind, text = "", isFragment = false): Lead => ({ kind, text, pieces: [], isFragment });

/** One criterion, whose kind is known. */
export function draftLine(id: string, text: string, kind: Kind, grammar: Grammar): DraftedCriterion {
  return { id, ...draftEntries([{ text, isListed: false, entries: [] }], top(kind), grammar)[0] };
}

function registryLimits({ minimumAge = "", maximumAge = "", sex = "" }: Trial): [id: string, text: string][] {
  const ages = [/\d/.test(minimumAge) && `at least ${minimumAge}`, /\d/.test(maximumAge) && `at most ${maximumAge}`];
  const limits: [string, string][] = [
    ["AGE", ages.some(Boolean) ? `Age ${ages.filter(Boolean).join(" and ")}` : ""],
    ["SEX", /^(?:fe)?male$/i.test(sex) ? sex : ""],
  ];
  return limits.filter(([, text]) => text).map(([id, text]) => [id, text[0] + text.slice(1).toLowerCase()]);
}

/** Every criterion of a trial, in order, each with a rule only where the grammar accounts for all of its words. */
export function draftCriteria(trial: Trial, grammar: Grammar): DraftedCriterion[] {
  const sections = splitCriteria(trial.criteria);
  const fields = registryLimits(trial).map(([id, text]) => draftLine(id, text, "inclusion", grammar));
  // Two lists of exclusions, each after its own inclusions, are for two groups of patients.
  const hasGroups = /exclusion.*inclusion.*exclusion/.test(sections.map(({ kind }) => kind).join());
  const counts = { inclusion: 0, exclusion: 0 };
  const listed = sections
    .flatMap(({ kind, scope, entries }) => {
      const leadIn = readLeadIn({ text: `${scope}:`, isListed: false }, grammar.read(scope), kind);
      return draftEntries(
        entries,
        top(kind, scope && `${scope}: `, hasGroups || leadIn === "opaque" || leadIn === "choice"),
        grammar,
      );
    })
    .map((criterion) => ({ id: `${criterion.kind[0].toUpperCase()}${++counts[criterion.kind]}`, ...criterion }));
  return [...fields, ...listed];
}

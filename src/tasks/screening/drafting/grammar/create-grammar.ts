import type { Mapper } from "../../../../mapper/create-mapper.js";
import { starterId } from "../../../../ontology/concept.js";
import type { Ontology } from "../../../../ontology/ontology.js";
import { parseYamlSource } from "../../../../platform/yaml/yaml-source.js";
import { DAYS_IN } from "../../../../text/day.js";
import { having, holds, rewrite } from "../../../../text/patterns.js";
import { compileRule } from "../../protocol/compile-rule.js";
import { ConceptSets } from "../../protocol/concept-sets.js";
import { phrases } from "../../protocol/wording.js";
import { compileQualified } from "./compile-qualified.js";
import { compileStatement } from "./compile-statement.js";
import { createLexer } from "./create-lexer.js";
import { createVocabulary, unlessRefused, type Vocabulary } from "./create-vocabulary.js";
import { type Amount, conceptsOf, joinRules, type Kind, type Limits, type Piece, type WrittenRule } from "./piece.js";
import { readQuantities } from "./read-quantities.js";
import { readTests } from "./read-tests.js";

const ADULT_AGE = 18;
const OLDEST = 150;
const PERSON = "(adult|child|lifestage|female|male|anysex)";
const RANGES = "range ((or|and) age? range)?";

const inYears = ({ value, time = "year" }: Amount, more = 0) =>
  Number((time === "month" ? (value + more) / 12 : ((value + more) * DAYS_IN[time]) / DAYS_IN.year).toFixed(4));

function ageRule(limits: Limits = {}) {
  const { min, above, max, below } = limits;
  const amounts = Object.values(limits);
  // "Age = 18" has lost its ≥ or ≤.
  if (
    (min && min.value === max?.value && min.time === max.time) ||
    amounts.some((amount) => amount.unit || inYears(amount) > OLDEST)
  )
    return undefined;
  const isInYears = amounts.every(({ time = "year" }) => time === "year");
  // Ages count completed units, so "up to 17 months" runs until the 18th is complete.
  const age = isInYears
    ? { min: min?.value, above: above?.value, max: max?.value, below: below?.value }
    : { min: min ? inYears(min) : above && inYears(above, 1), below: below ? inYears(below) : max && inYears(max, 1) };
  return { age };
}

function toAge(match: Piece[]) {
  const ranges = having(match, "range");
  // "Under 18 and over 75" can only mean either.
  const rule = joinRules(
    "any",
    ranges.map(({ limits }) => ageRule(limits)),
  );
  return rule && { role: "years", rule };
}

/** Reduces ages and sexes to pieces with the roles `years` and `sex`. */
function readPerson(quantities: readonly Piece[]): Piece[] {
  let pieces = rewrite(quantities, "open age? range age? close", (match) => match.slice(1, -1));
  pieces = rewrite(pieces, `age means? ${RANGES} age?`, toAge);
  pieces = rewrite(pieces, `${RANGES} age?`, (match) =>
    match.some(({ role, isAge }) => isAge || role === "age") ? toAge(match) : undefined,
  );
  // With no word for age, it must open the criterion and stand clear: "over 2 years of diabetes" is none.
  pieces = rewrite(
    pieces,
    `(?<=^ (must|with|comma|${PERSON})*) ${RANGES} (?=$|with|comma|and|stop|anchor)`,
    (match) => {
      const isInYears = Object.values(match[0].limits ?? {}).some(({ time }) => time === "year");
      return isInYears || holds(pieces, `${PERSON} range | ^ must? range stop? $`) ? toAge(match) : undefined;
    },
  );
  const hasAge = holds(pieces, "years");
  // "Adult polycystic kidney disease" says nothing of age.
  pieces = rewrite(pieces, "(adult|child|lifestage) (?!concept)", ([{ role }]) => {
    if (hasAge) return [];
    if (role === "lifestage") return undefined;
    return { role: "years", rule: { age: role === "adult" ? { min: ADULT_AGE } : { below: ADULT_AGE } } };
  });
  return rewrite(pieces, "female|male", ([{ role }]) => ({ role: "sex", rule: { sex: role } }));
}

const LIST = "concept ((comma|or|and|slash)+ concept)* (comma? etc)?";

const listAfter = (lead: string) =>
  `concept (taking? open ${lead} (comma|means)? ${LIST} close | comma? ${lead} (comma|means)? ${LIST} (?=$|stop|window))`;

/** Folds into each concept its short form, its examples and its exceptions. */
function readConcepts(quantities: readonly Piece[], { isA, isOfEye, seldomMeant }: Vocabulary): Piece[] {
  const isWithin = (pieces: Piece[], head: Piece) =>
    conceptsOf(pieces).every((concept) => conceptsOf([head]).some((broader) => isA(concept, broader)));

  let pieces = rewrite(quantities, "(concept|test) open (concept|test) ((or|slash|comma) test)? close", (match) =>
    conceptsOf(match).length === conceptsOf([match[0]]).length ? match[0] : undefined,
  );
  // "Infection or cataract in either eye" means no other infection, and "no cataract in at least one eye" allows one.
  if (!holds(pieces, "no|not|excluded") && conceptsOf(pieces).every(isOfEye))
    pieces = rewrite(pieces, "concept eithereye", ([disease]) => disease);
  // "At least one fall" is a fall.
  pieces = rewrite(pieces, "count concept (?=window? stop? $)", ([{ limits: { min, max, below } = {} }, thing]) =>
    min?.value === 1 && !min.unit && !max && !below ? thing : undefined,
  );
  // "Migraine with or without aura" is any migraine.
  pieces = rewrite(pieces, "(?<=concept) comma? with or not concept (?=stop? $)", () => []);
  // "Tuberculosis infection".
  pieces = rewrite(pieces, "concept concept", ([first, second]) => (isWithin([first], second) ? first : undefined));
  pieces = rewrite(pieces, "test test+", (match) => (conceptsOf(match).length === 1 ? match[0] : undefined));
  // The aspirin of "NSAIDs, including aspirin" would be left out of the class, so it stays beside it.
  const isImplied = (example: Piece, head: Piece) =>
    isWithin([example], head) && !isWithin([example], { ...head, concepts: conceptsOf([head]).flatMap(seldomMeant) });
  pieces = rewrite(pieces, listAfter("like"), ([head, ...examples]) => ({
    ...head,
    concepts: conceptsOf([head, ...examples.filter((example) => !isImplied(example, head))]),
  }));
  pieces = rewrite(pieces, listAfter("except"), ([head, ...rest]) =>
    isWithin(rest, head) ? { ...head, except: conceptsOf(rest) } : undefined,
  );
  // "Aspirin or another NSAID" is any NSAID, but "another cancer" is one other than the trial's own.
  return rewrite(pieces, "concept (comma|or)+ other concept", (match) =>
    isWithin([match[0]], match[match.length - 1]) ? match.filter(({ role }) => role !== "other") : undefined,
  );
}

const METASTATIC = starterId("metastatic cancer");
const ADMISSION = phrases("admission");

/** Reads the words that narrow a concept, each only where its rule cannot rule out more patients than the words do. */
function readNarrowed(concepts: readonly Piece[], kind: Kind, { mayBeRequired, isCancer }: Vocabulary): Piece[] {
  // What was once required may have been for something else.
  if (holds(concepts, "history|former|window|not|no|never|excluded|family")) return [...concepts];
  let pieces = rewrite(concepts, "(^|concept) current? requiring concept", (match) => {
    const [by] = match[0].role === "concept" ? conceptsOf([match[0]]) : [];
    const isRead = conceptsOf(match.slice(-1)).every((treatment) => mayBeRequired(treatment, by));
    const isAlone = !holds(concepts, "or|comma");
    return isRead && isAlone
      ? match.map((piece) => (piece.role === "requiring" ? { ...piece, role: "taking" } : piece))
      : undefined;
  });
  if (kind === "exclusion") return pieces;
  pieces = rewrite(pieces, "concept imaged | imaged concept", (match) =>
    conceptsOf(match).every(({ group }) => group === "disorder") ? having(match, "concept") : undefined,
  );
  // A cancer is all but always diagnosed from tissue.
  pieces = rewrite(pieces, "proven diagnosed? concept", (match) =>
    conceptsOf(match).every(isCancer) ? match.slice(1) : undefined,
  );
  // "Metastatic breast cancer" asks for both, though the metastases might be another cancer's.
  pieces = rewrite(pieces, "concept concept", ([spread, cancer]) =>
    conceptsOf([spread]).every(({ codes }) => codes.includes(METASTATIC)) && conceptsOf([cancer]).every(isCancer)
      ? [cancer, { ...spread, role: "and" }, spread]
      : undefined,
  );
  return rewrite(pieces, "admitted diagnosed? concept (?=$|stop)", (match) =>
    conceptsOf(match).every(({ group }) => group === "disorder")
      ? [
          { ...match[0], role: "current" },
          { ...match[match.length - 1], near: ADMISSION },
        ]
      : undefined,
  );
}

/** By the role of the words that say how much of the habit is meant. */
const HABITS: Record<string, { mention: string; question: string }> = {
  packaday: { mention: "smoking", question: "Does the patient now smoke a pack of cigarettes a day or more?" },
  dailydrink: { mention: "alcohol use", question: "Does the patient now drink alcohol every day?" },
};

/** The rules settle those who do not have the habit. No rule reads how much of it, so that is asked. */
const readHabit = (pieces: readonly Piece[]): Piece[] =>
  rewrite(pieces, "^ current? (packaday|dailydrink) stop? $", (match) => {
    const { mention, question } = HABITS[having(match, ...Object.keys(HABITS))[0].role];
    return {
      role: "rule",
      rule: {
        all: [
          { mention, current: true },
          { question, concepts: mention },
        ],
      },
    };
  });

/** "Presence of ascites" asks about now. Before a device, a test or a definition, the words add nothing. */
function readPresence(pieces: readonly Piece[]): Piece[] {
  const isOfIllness = conceptsOf(pieces).every(({ group }) => group === "disorder" || group === "finding");
  const isNow = isOfIllness && holds(pieces, "presence concept") && !holds(pieces, "open|means|history|window");
  return rewrite(pieces, "presence", ([words]) => (isNow ? { ...words, role: "current" } : []));
}

export type Grammar = ReturnType<typeof createGrammar>;

/** A longer criterion gets no rule, and matching patterns over it could be slow. */
const MOST_PIECES = 120;
const LONGEST_READ = 10_000;

export function createGrammar({ mapper, ontology }: { mapper: Mapper; ontology: Ontology }) {
  const vocabulary = createVocabulary(ontology);
  const lex = createLexer(mapper, vocabulary);

  function isValid(rule: WrittenRule) {
    const source = parseYamlSource(JSON.stringify(rule), "draft", "protocol");
    return unlessRefused(() => compileRule(source.data, [], source, new ConceptSets(source, ontology, "."), new Set()));
  }

  return {
    ...vocabulary,
    /** A criterion's words, concepts, ranges and windows. */
    read(text: string): Piece[] {
      const unread = text.length > LONGEST_READ ? [{ role: "unknown", start: LONGEST_READ, end: text.length }] : [];
      return [...readPresence(readQuantities(lex(text.slice(0, LONGEST_READ)))), ...unread];
    },
    /** A rule that a protocol accepts, only if every piece is accounted for. */
    compile(pieces: readonly Piece[], kind: Kind): WrittenRule | undefined {
      if (pieces.length > MOST_PIECES) return undefined;
      if (holds(pieces, "unknown|limiter|qualifier|visit")) {
        const qualified = compileQualified(pieces, kind, vocabulary);
        return qualified && isValid(qualified) ? qualified : undefined;
      }
      const reduced = readTests(
        readPerson(readNarrowed(readConcepts(readHabit(pieces), vocabulary), kind, vocabulary)),
        kind,
        vocabulary,
      );
      const rule = compileStatement(reduced, kind, vocabulary);
      return rule && isValid(rule) ? rule : undefined;
    },
  };
}

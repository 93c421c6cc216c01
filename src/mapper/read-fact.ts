import type { Fact, FactKind, Note } from "../input/note.js";
import { type Concept, starterId } from "../ontology/concept.js";
import { findUnit, labOf } from "../ontology/labs.js";
import type { Ontology } from "../ontology/ontology.js";
import { idFor, prefixFor } from "../ontology/parse-code.js";
import { cached } from "../platform/collections.js";
import { loadWordLists } from "../text/load-phrase-table.js";
import type { PhraseTable } from "../text/phrase-table.js";
import { type SectionKind, wholeLine } from "../text/sentence.js";
import { covers, tokenize, WORD } from "../text/tokenize.js";
import type { Mapper } from "./create-mapper.js";
import { copyMention, createMention, isForeign, type Mention, OWN_PHRASE, type TaggedNote } from "./mention.js";
import { createMeasurer } from "./values/create-measurer.js";

const STEM_LENGTH = 5;

const ROW_WORDS = loadWordLists("row-words.tsv");
const VAGUE = new Set(ROW_WORDS.phrases("vague"));
const SAME_TEST = ROW_WORDS.set("same test");
const BLOOD = new RegExp(`^(?:${ROW_WORDS.anyOf("usual specimen")}\\b[ ,]*)+$`, "i");
const OTHER_SPECIMEN = new RegExp(`\\b${ROW_WORDS.anyOf("other specimen")}\\b`, "i");
const NO_UNIT = new RegExp(`^${ROW_WORDS.anyOf("no unit")}?$`, "i");

/** The first letters of each word of a name but the vague ones, so that "infarc" is "infarction". A code has no such word. */
export function stemsOf(name: string): string[] {
  const words = name.toLowerCase().match(/(?<![\p{L}\d])\p{L}{3,}(?![\p{L}\d])/gu) ?? [];
  return words.filter((word) => !VAGUE.has(word)).map((word) => word.replace(/s$/, "").slice(0, STEM_LENGTH));
}

/** A row is read by its fields, so its whole line counts as one token, which is no cue. */
const ROW_TOKENS = tokenize("row");

/** A row's line as a note of one sentence, all of which each of its mentions quotes. */
export function tagRow(note: Note, found: readonly Mention[]): TaggedNote {
  const sentence = wholeLine(note.text, ROW_TOKENS);
  const line = { start: 0, end: note.text.length };
  const mentions = found.map((mention) => {
    const date = mention.date && { ...mention.date, ...line };
    const measurements = mention.measurements?.map((measurement) => ({ ...measurement, ...line }));
    return copyMention(mention, {
      ...line,
      firstToken: 0,
      lastToken: 0,
      sentence: 0,
      cues: undefined,
      date,
      measurements,
    });
  });
  return { note, tokens: ROW_TOKENS, sentences: [sentence], mentions };
}

/** A laboratory's name for a test, in the order that a note would have it: "Bilirubin.total [Mass/volume] in Serum". */
function spellings(name: string): string[] {
  const short = name
    .replace(
      /\[.*?\]|\([^)]*[/%][^)]*\)| (?:by |--).*| of Blood|\/Hemoglobin\.total|\/100 leukocytes|\/1\.73.*?predicted/gi,
      " ",
    )
    .trim();
  const [test, ...places] = short.split(/\s+in\s+/);
  const parts = test.split(/[,()]|\.(?!\d)/).map((part) => part.trim());
  const specimens = places.map((place) => place.trim()).filter((place) => !BLOOD.test(place));
  const forms = [test, parts.reverse().join(" "), test.replace(/\bAg\b/, "antigen")];
  // "Neutrophils" alone would be their percentage, and not their count.
  if (name.includes("[#/volume]")) forms.unshift(`absolute ${test} count`, `${test} count`);
  if (name.includes("Ratio]")) forms.unshift(`${test} ratio`);
  return [...new Set([name, ...forms.map((form) => [...specimens, form].join(" "))])];
}

/** The one test that a name stands for, whole. `testsOf` gives those that another term stands for, as "HIV" does. */
function wholeTest({ tokens, mentions }: TaggedNote, testsOf: (concept: Concept) => Concept[]): Concept | undefined {
  const labs = mentions.flatMap((mention) => {
    const { concept, inexact } = mention;
    if (!concept || inexact) return [];
    return concept.group === "lab"
      ? mention
      : testsOf(concept).map((test) => ({ ...mention, concept: test, nested: true }));
  });
  const whole = labs.some(({ nested }) => !nested) ? labs.filter(({ nested }) => !nested) : labs;
  const isCovered = (flags: number, at: number) =>
    !(flags & WORD) || SAME_TEST.has(tokens.hashes[at]) || whole.some((term) => covers(term, at));
  const concept = whole[0]?.concept;
  return concept && whole.every((other) => other.concept === concept) && tokens.flags.every(isCovered)
    ? concept
    : undefined;
}

/** The numbers of a cell as notes write them, however a spreadsheet has: "1 200,5", "1.200,5", "1.2005E+03". */
function plainNumbers(cell: string): string {
  return cell
    .normalize("NFKC")
    .replace(/\b\d{1,3}(?:[ '’]\d{3})+\b|\b\d{1,3}(?:\.\d{3})+(?=,\d)/g, (grouped) => grouped.replace(/\D/g, ""))
    .replace(/(?<![\d,.])(0|\d{4,}|\d+(?=,(?:\d\d?|\d{4,})(?!\d))),(?=\d)/g, "$1.")
    .replace(/\b\d(?:\.\d+)?e[+-]?\d\d?\b/gi, (number) => String(Number(number)));
}

/** The comma of "1,125" may mark decimals or thousands. So may the point of "1.250", in a test that runs to hundreds. */
function spellingsOf(value: string, normalHigh = 0): string[] {
  const plain = plainNumbers(value);
  const isOpen = /^\D*\d{1,3},\d{3}$/.test(plain) || (normalHigh >= 200 && /^\D*[1-9]\.\d{3}$/.test(plain));
  return isOpen ? [plain.replace(/[.,]/, ""), plain.replace(",", ".")] : [plain];
}

/** Whether a row's result says anything. To choose between spellings, `mustBePlausible` leaves out the extremes. */
function isRead({ concept, measurements = [] }: Mention, mustBePlausible: boolean): boolean {
  const plausible = mustBePlausible && concept ? labOf(concept)?.plausible : undefined;
  return measurements.some(({ low, high, unit, flag, result }) => {
    const value = low ?? high;
    if (value === undefined) return flag ?? result;
    return !plausible || unit === undefined || (value >= plausible.low && value <= plausible.high);
  });
}

export type FactFault = "code or name" | "value or unit";

/** The concepts and values of a row. The mentions have no place or date yet. */
export interface FactMeaning {
  mentions: readonly Mention[];
  fault?: FactFault;
  /** Where it is not known what the row is of. */
  unread?: {
    why:
      | "text that is not in English"
      | "a code that no loaded terminology has"
      | "a name that is not in the vocabulary";
    /** The stems of its name. The row may be about any concept whose name has half of them. */
    stems?: readonly string[];
  };
}

const SECTIONS: Record<FactKind, SectionKind> = {
  result: "labs",
  condition: "diagnoses",
  medication: "medications",
  allergy: "allergies",
  procedure: "procedure",
};
const BARE_CODE = { why: "a code that no loaded terminology has" } as const;
const MOST_REMEMBERED = 20_000;
const LONGEST_NAME = 300;
/** As a name, "B12.0" would be a vitamin and "T21" a trisomy. */
const DIAGNOSIS_CODE = /^[A-Z]\d\d(?:\.?\d\w*)?$/i;
/** SNOMED's names are whole and plain, and ICD-10's Z55 to Z65 are circumstances of life, not illnesses. */
const WELL_NAMED = /^(?:SNOMED:\d{6,}$|ICD10\w*:Z(?:5[5-9]|6[0-5]))/i;

/** A bare code's system is known by its shape, or by what the row is of. */
function idOf(written: string, kind: FactKind | undefined): string {
  const [, system, code = written] = /^(.+)\|(.+)$/.exec(written) ?? /^([a-z][\w -]+):(\S+)$/i.exec(written) ?? [];
  if (system) return idFor(prefixFor(system), code);
  if (/^\d+-\d$/.test(code)) return idFor("LOINC", code);
  if (/^[A-Z]\d\w/i.test(code)) return idFor("ICD10CM", code);
  return idFor(kind === "medication" ? "RXNORM" : "SNOMED", code);
}

/** UCUM's spelling of a unit, as notes have it. */
const plainUnit = (unit: string) =>
  unit
    .replace(/\{(1\.73|copies|cells)_?(m2)?\}/, "$1$2")
    .replace(/\{.*?\}|_i\b|_av\b|[[\]]/g, "")
    .replace("*", "^")
    .replace(/^deg(?=F)|^(C)el$/, "$1");

const isNone = (name = "") => ROW_WORDS.phrases("none").includes(name.toLowerCase().replace(/\.$/, ""));

const isNumeric = ({ value = "" }: Fact) => /^[\s<>=≤≥-]*\.?\d/.test(value);

/** "ST elevation involving other coronary artery of anterior wall" is more than the ECG finding in it. */
function isMostlyUnmatched({ names }: Fact, mentions: readonly Mention[]): boolean {
  const matched = mentions.reduce(
    (sum, { firstToken, lastToken, nested }) => sum + (nested ? 0 : lastToken - firstToken + 1),
    0,
  );
  return names.some((name) => stemsOf(name).length > 2 * matched);
}

/** A table has few distinct names and values, each many times. */
function remembering<Value>(keyOf: (fact: Fact) => string, find: (fact: Fact) => Value): (fact: Fact) => Value {
  const known = new Map<string, Value>();
  return (fact) => {
    if (known.size > MOST_REMEMBERED) known.clear();
    return cached(known, keyOf(fact), () => find(fact));
  };
}

export type FactReader = (fact: Fact) => FactMeaning;

/** Finds a row's concepts by its codes and names, and reads its result from its value, unit and range. */
export function createFactReader(ontology: Ontology, mapper: Mapper, ownTerms?: PhraseTable<Concept>): FactReader {
  const { measureFields, testsOf } = createMeasurer(ontology);
  const tag = (name: string, kind?: FactKind) =>
    mapper.tagName(name, { section: kind ? SECTIONS[kind] : "none" }, ownTerms);
  const mentionOf = (concept: Concept) => createMention(ROW_TOKENS, 0, 0, 0, concept);
  const codedAs = ({ kind, codes }: Fact) => codes.flatMap((code) => ontology.conceptById(idOf(code, kind)) ?? []);
  const namesOf = (fact: Fact) =>
    [...fact.names, ...codedAs(fact).map(({ name }) => name)].filter(({ length }) => length <= LONGEST_NAME);

  function findTest(name: string, fact: Fact): Concept | undefined {
    const context = { section: "labs", valueCue: isNumeric(fact) ? "<value>" : "positive" } as const;
    for (const spelling of spellings(name)) {
      const test = wholeTest(mapper.tagName(spelling, context, ownTerms), isNumeric(fact) ? () => [] : testsOf);
      if (test) return test;
    }
    return undefined;
  }

  function testOf(fact: Fact): Concept | undefined {
    const [coded, names] = [codedAs(fact), namesOf(fact)];
    // A test of another specimen is not rescued by a looser name further down the list.
    const other = names.find((name) => OTHER_SPECIMEN.test(name));
    const named = (other ? [other] : names).map((name) => findTest(name, fact));
    return coded.find(labOf) ?? named.find(Boolean) ?? coded.find(({ group }) => group === "lab");
  }

  function mentionsOf(fact: Fact): Mention[] {
    const { kind } = fact;
    const allergy = kind === "allergy" && isNone(fact.names[0]) && ontology.conceptById(starterId("hypersensitivity"));
    if (allergy && codedAs(fact).length === 0) return [copyMention(mentionOf(allergy), { negated: true })];
    const fits = ({ concept, candidates, measurements }: Mention) => {
      const { group, types } = concept ?? candidates?.[0] ?? {};
      if (types === OWN_PHRASE) return true;
      if (kind === "medication") return group === "drug";
      // A diagnosis may hold a stage or a marker's result.
      return group === "lab" ? measurements?.some(({ levels, result }) => levels ?? result) : group !== "anatomy";
    };
    const named =
      namesOf(fact)
        .filter((name) => !DIAGNOSIS_CODE.test(name) || kind === "medication")
        .map((name) => tag(name, kind))
        .map((tagged) => tagged.mentions.filter((mention) => fits(mention) && !isForeign(tagged, mention)))
        .find((found) => found.length > 0) ?? [];
    // A product and its ingredient would count as two drugs.
    const added = named.some(({ concept }) => concept?.group === "drug" && kind !== "condition") ? [] : codedAs(fact);
    const context = named.find(({ nested }) => !nested);
    const fromCode = (concept: Concept) => ({ ...mentionOf(concept), subject: context?.subject ?? "patient" });
    return [...named, ...added.filter((concept) => !named.some((other) => other.concept === concept)).map(fromCode)];
  }

  function readResult(test: Concept, fact: Fact): FactMeaning {
    const { value = "", unit = "" } = fact;
    const range = isNumeric(fact) && fact.range ? plainNumbers(fact.range) : undefined;
    const lab = labOf(test);
    const written = plainUnit(unit);
    const isScore = lab?.units[0].name === "" && NO_UNIT.test(written);
    const named = lab && !isScore && written ? findUnit(lab, written)?.name : "";
    // A value in an unknown unit must not be read in a likely one.
    const spellings = named === undefined && /\d/.test(value) ? [] : spellingsOf(value, lab?.normal?.high);
    const readings = spellings
      .map((spelling) => measureFields(test, { value: spelling, unit: named || undefined, range }))
      .filter((mentions) => mentions.some((mention) => isRead(mention, spellings.length > 1)));
    if (readings.length === 1) return { mentions: readings[0] };
    const mention = mentionOf(test);
    // It still stands as the latest result, so that an older one is not taken for that.
    if (value) mention.measurements = [{ start: 0, end: 0, result: lab ? undefined : "equivocal" }];
    return { mentions: [mention], fault: "value or unit" };
  }

  /** Whether a diagnosis depends on a code that we lack. Its name may then be only a label or short form: "Principal", "IAMSEST". */
  function restsOnCode(fact: Fact): boolean {
    const { kind, codes, names } = fact;
    if ((kind ?? "condition") !== "condition" || codes.length === 0 || codedAs(fact).length > 0) return false;
    return !codes.some((code) => WELL_NAMED.test(idOf(code, kind))) || !names.some((name) => /[a-z ]/.test(name));
  }

  function whyUnread(fact: Fact): FactMeaning["unread"] {
    const { names } = fact;
    if (names.some((name) => tag(name.slice(0, LONGEST_NAME)).foreign)) return { why: "text that is not in English" };
    const stems = names.map(stemsOf).find(({ length }) => length > 0);
    return stems && !restsOnCode(fact) ? { why: "a name that is not in the vocabulary", stems } : BARE_CODE;
  }

  const namingKey = (fact: Fact) => `${fact.kind} ${isNumeric(fact)}\n${fact.codes}\n${fact.names}`;
  const knownTest = remembering(namingKey, testOf);

  return remembering(
    (fact) =>
      fact.kind === "result" ? `${fact.value}\n${fact.unit}\n${fact.range}\n${namingKey(fact)}` : namingKey(fact),
    (fact): FactMeaning => {
      const test = fact.kind === "result" && knownTest(fact);
      if (test) return readResult(test, fact);
      const mentions = fact.kind === "result" ? [] : mentionsOf(fact);
      if (mentions.length === 0) return { mentions, fault: "code or name", unread: whyUnread(fact) };
      return { mentions, unread: restsOnCode(fact) && isMostlyUnmatched(fact, mentions) ? BARE_CODE : undefined };
    },
  );
}

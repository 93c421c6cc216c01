import type { Note } from "../input/note.js";
import type { Concept } from "../ontology/concept.js";
import type { Day, DayRange } from "../text/day.js";
import { firstWhere } from "../text/first-where.js";
import type { Sentence } from "../text/sentence.js";
import type { Span, TokenSpan } from "../text/span.js";
import { type Tokens, tokenSpanOf } from "../text/tokenize.js";

export type Subject = "patient" | "family" | "other";

export type Status = "active" | "stopped" | "resolved" | "planned" | "declined" | "allergy";

/** The words that gave a mention one of its attributes. */
export interface Cue extends Span {
  attribute: "negated" | "uncertain" | "historical" | "hypothetical" | "subject" | "status";
}

/** A span of the note with the days it stands for. */
export interface EventDate extends Span, DayRange {}

export type TestResult = "positive" | "negative" | "equivocal";

/** A result written for a lab or vital sign. The span runs from the test's name to the value's end. */
export interface Measurement extends Span {
  /** In `unit`. Equal for a plain value; a bound ("> 60") or range makes an interval. Absent for "elevated". */
  low?: number;
  high?: number;
  /** Set where `low` or `high` itself is ruled out, as in "> 60". */
  exclusive?: boolean;
  /** The test's standard unit. Absent when the written value fits none of its units, or several. */
  unit?: string;
  /** Where it fits several, what it would be in the standard unit by each. `low` and `high` are then as written. */
  possible?: { low?: number; high?: number }[];
  /** What unread words or numbers in its sentence may make of it: a bound, a later value, a limit of normal. */
  perhaps?: Measurement[];
  /** When the note's words say that it was taken. ontology/rules/value-words.tsv explains each. */
  timing?: "past" | "baseline" | "initial" | "current" | "peak";
  /** Its place in a series says nothing of time: one of two eyes, or a table's cell. */
  unordered?: boolean;
  /** It was taken under exercise, in sleep or on bypass, and says nothing of the patient at rest. */
  provoked?: boolean;
  /** What the note says of the value: "elevated", "(H)", "within normal limits". */
  flag?: "high" | "low" | "normal";
  /** The reference range printed beside the value, in `unit`. */
  reference?: { low?: number; high?: number };
  /** A target or threshold, not a result. */
  goal?: boolean;
  /** On a scale with named levels, those written, lowest first. */
  levels?: string[];
  /** The cancer that a stage is said of, where the text gives its site. */
  of?: Concept;
  /** Of a biomarker or serology. Mutated, amplified and reactive are positive. */
  result?: TestResult;
  /** The variant that the result is about, as written: "L858R". */
  variant?: string;
  date?: EventDate;
}

export interface Mention extends TokenSpan {
  /** An index into the note's sentences. */
  sentence: number;
  /** Null when the sense is undecided; see `candidates`. */
  concept: Concept | null;
  candidates: readonly Concept[] | undefined;
  /** Matched despite a misspelling. */
  inexact: boolean;
  /** Lies inside a longer mention. */
  nested: boolean;
  negated: boolean;
  uncertain: boolean;
  historical: boolean;
  hypothetical: boolean;
  subject: Subject;
  status: Status | undefined;
  cues: Cue[] | undefined;
  /** When it happened, where the text says. */
  date: EventDate | undefined;
  measurements: Measurement[] | undefined;
}

/** A sentence that says that the patient has died. */
export interface StatedDeath extends Span {
  /** False for hearsay, and where it may be another's death. */
  isFirm: boolean;
  /** The last day that the sentence allows, if it gives a date. */
  latest?: Day;
}

export interface TaggedNote {
  note: Note;
  tokens: Tokens;
  sentences: Sentence[];
  /** By start, and longest first among those that start together. */
  mentions: Mention[];
  /** The passages that are not in English, in order. Their mentions are `uncertain`, and have no other context. */
  foreign?: Span[];
  death?: StatedDeath;
}

/** Every mention starts here, so that all share one shape in memory, and reading their fields stays fast. */
function blankMention(): Mention {
  return {
    start: 0,
    end: 0,
    firstToken: 0,
    lastToken: 0,
    sentence: 0,
    concept: null,
    candidates: undefined,
    inexact: false,
    nested: false,
    negated: false,
    uncertain: false,
    historical: false,
    hypothetical: false,
    subject: "patient",
    status: undefined,
    cues: undefined,
    date: undefined,
    measurements: undefined,
  };
}

/** A mention that no cue has touched. */
export function createMention(tokens: Tokens, first: number, last: number, sentence: number, concept: Concept | null) {
  const mention = blankMention();
  mention.start = tokens.starts[first];
  mention.end = tokens.ends[last];
  mention.firstToken = first;
  mention.lastToken = last;
  mention.sentence = sentence;
  mention.concept = concept;
  return mention;
}

/** Copies without spreading, which would give the copy another shape in memory. */
export function copyMention(mention: Mention, changes: Partial<Mention>): Mention {
  return Object.assign(blankMention(), mention, changes);
}

/** The cue that gave a mention one of its attributes. */
export const findCue = ({ cues }: Mention, wanted: Cue["attribute"]): Cue | undefined =>
  cues?.find(({ attribute }) => attribute === wanted);

/** That cue's tokens. */
export function cueOf(tokens: Tokens, mention: Mention, attribute: Cue["attribute"]): TokenSpan | undefined {
  const cue = findCue(mention, attribute);
  return cue && tokenSpanOf(tokens, cue);
}

export const byPosition = (a: Mention, b: Mention): number => a.start - b.start || b.end - a.end;

/** The `types` of a concept that stands for a caller's own phrases, and is in no ontology. */
export const OWN_PHRASE: readonly string[] = ["phrase"];

/** A mention's concept or, where its sense is undecided, all that it may be. */
export const sensesOf = ({ concept, candidates }: Mention): readonly Concept[] =>
  concept ? [concept] : (candidates ?? []);

export const mayMean = (mention: Mention, isWanted: (concept: Concept) => boolean): boolean =>
  sensesOf(mention).some(isWanted);

/** The ids that hold for a mention. One whose sense is undecided has those that all of its senses share. */
export function codesOf({ concept, candidates = [] }: Mention): readonly string[] {
  if (concept) return concept.codes;
  // A lone candidate has tied with a sense that is no concept, so none of its codes is sure.
  if (candidates.length < 2) return [];
  return candidates[0].codes.filter((code) => candidates.every(({ codes }) => codes.includes(code)));
}

/** Whether any of a span is in a language other than English. */
export function isForeign({ foreign }: TaggedNote, { start, end }: Span): boolean {
  if (!foreign) return false;
  const passage = foreign[firstWhere(foreign.length, (at) => foreign[at].end > start)];
  return passage !== undefined && passage.start < end;
}

/** The note's text with its other languages blanked out, so that offsets hold. */
export function englishText({ note: { text }, foreign = [] }: TaggedNote): string {
  const pieces = foreign.map(({ start, end }, at) => text.slice(foreign[at - 1]?.end, start) + " ".repeat(end - start));
  return pieces.join("") + text.slice(foreign.at(-1)?.end);
}

import type { GoldOptions } from "../../../evaluation/benchmark.js";
import { addCounts, type Counts, type PrecisionRecall, precisionRecall } from "../../../evaluation/precision-recall.js";
import { mean } from "../../../platform/collections.js";
import { formatTable, printable } from "../../../platform/format.js";
import { overlaps } from "../../../text/span.js";
import { SIGNATURE_TYPES } from "../relation.js";
import { type Annotations, type Corpus, type Entity, type LabelledNote, type Link, linkOf } from "./annotations.js";
import { readAnswers } from "./read-answers.js";
import { readCorpus } from "./read-corpus.js";

export type Mode = "strict" | "lenient";

export interface Matched<Item> {
  /** The system's items that match a gold item, without duplicates. */
  right: Item[];
  spurious: Item[];
  /** The gold items that nothing matches. The official count of misses is instead gold less `right`. */
  missed: Item[];
}

export function entitiesMatch(a: Entity, b: Entity, mode: Mode): boolean {
  if (a.type !== b.type) return false;
  return mode === "strict" ? a.start === b.start && a.end === b.end : overlaps(a, b);
}

function linksMatch(a: Link, b: Link, mode: Mode): boolean {
  return a.type === b.type && entitiesMatch(a.value, b.value, mode) && entitiesMatch(a.drug, b.drug, mode);
}

/** The matching of n2c2 2018 track 2: a system item that matches an already claimed gold item counts for nothing. */
function matchItems<Item>(gold: Item[], system: Item[], match: (a: Item, b: Item) => boolean): Matched<Item> {
  const claimed = new Set<Item>();
  const right: Item[] = [];
  const spurious: Item[] = [];
  for (const item of system) {
    const matches = gold.filter((other) => match(item, other));
    if (matches.length === 0) spurious.push(item);
    else if (!matches.some((other) => claimed.has(other))) right.push(item);
    for (const other of matches) claimed.add(other);
  }
  return { right, spurious, missed: gold.filter((item) => !claimed.has(item)) };
}

export type CountedScore = Counts & PrecisionRecall;

export interface Scores {
  byType: Record<string, CountedScore>;
  micro: CountedScore;
  /** The mean over notes, not over types, as in the official evaluator. */
  macro: PrecisionRecall;
}

export function poolCounts(counts: Counts[]): CountedScore {
  const pooled = addCounts(counts);
  return { ...pooled, ...precisionRecall(pooled) };
}

/** The official track 2 scores of concepts or of relations, given one pair of lists a note. */
function scoreItems<Item extends { type: string }>(
  notes: { gold: Item[]; system: Item[] }[],
  match: (a: Item, b: Item, mode: Mode) => boolean,
): Record<Mode, Scores> {
  const types = [...new Set(notes.flatMap(({ gold, system }) => [...gold, ...system].map(({ type }) => type)))].sort();
  const scoreIn = (mode: Mode): Scores => {
    const matched = notes.map(({ gold, system }) => ({
      gold,
      ...matchItems(gold, system, (a, b) => match(a, b, mode)),
    }));
    const countsOf = (type?: string): Counts[] => {
      const count = (items: Item[]) => items.filter((item) => type === undefined || item.type === type).length;
      return matched.map(({ gold, right, spurious }) => ({
        truePositives: count(right),
        falsePositives: count(spurious),
        falseNegatives: count(gold) - count(right),
      }));
    };
    const byNote = countsOf().map(precisionRecall);
    const meanOf = (key: keyof PrecisionRecall) => mean(byNote.map((score) => score[key]));
    return {
      byType: Object.fromEntries(types.map((type) => [type, poolCounts(countsOf(type))])),
      micro: poolCounts(countsOf()),
      macro: { precision: meanOf("precision"), recall: meanOf("recall"), f1: meanOf("f1") },
    };
  };
  return { strict: scoreIn("strict"), lenient: scoreIn("lenient") };
}

/** A gold relation that was not found, or a found one that is not in the gold, under lenient matching. */
export interface Miss {
  note: string;
  kind: "missed" | "spurious";
  type: string;
  drug: string;
  value: string;
  context: string;
}

export interface RelationScores {
  relations: Record<Mode, Scores>;
  /** Pooled over the six signature types. Like `concepts`, only for corpora that label all nine concepts. */
  signature?: Record<Mode, CountedScore>;
  concepts?: Record<Mode, Scores>;
  misses: Miss[];
}

const CONTEXT_CHARACTERS = 60;

/** A note without an answer counts as wrong throughout, where the official evaluator would skip it. */
export function scoreRelations(corpus: Corpus, answers: ReadonlyMap<string, Annotations>): RelationScores {
  const links = corpus.notes.map((labelled) => ({
    labelled,
    gold: labelled.gold.links,
    system: inCorpusTerms(answers.get(labelled.note.id)?.links ?? [], labelled, corpus),
  }));
  const relations = scoreItems(links, linksMatch);
  const misses = links.flatMap(({ labelled, gold, system }) => {
    const { missed, spurious } = matchItems(gold, system, (a, b) => linksMatch(a, b, "lenient"));
    return [
      ...missed.map((link) => missOf("missed", link, labelled)),
      ...spurious.map((link) => missOf("spurious", link, labelled)),
    ];
  });
  if (corpus.typeNames) return { relations, misses };
  const signatureIn = (mode: Mode) => poolCounts(SIGNATURE_TYPES.flatMap((type) => relations[mode].byType[type] ?? []));
  const entities = corpus.notes.map(({ note, gold }) => ({
    gold: gold.entities,
    system: answers.get(note.id)?.entities ?? [],
  }));
  return {
    relations,
    signature: { strict: signatureIn("strict"), lenient: signatureIn("lenient") },
    concepts: scoreItems(entities, entitiesMatch),
    misses,
  };
}

export async function readRelationsGold(path: string, options: Omit<GoldOptions, "notes">) {
  const corpus = await readCorpus(path, options);
  const input = corpus.notes.map(({ note }) => note);
  return {
    input,
    about: { format: corpus.format, caveat: corpus.caveat, notes: input.length },
    score: async (folder: string) => ({ scores: scoreRelations(corpus, await readAnswers(folder, input)) }),
  };
}

function inCorpusTerms(links: Link[], { types }: LabelledNote, { typeNames }: Corpus): Link[] {
  if (!typeNames) return links;
  return links
    .filter(({ type }) => Object.hasOwn(typeNames, type) && (types?.includes(typeNames[type]) ?? true))
    .map(({ type, value, drug }) => linkOf(typeNames[type], value, drug));
}

function missOf(kind: Miss["kind"], { type, drug, value }: Link, { note }: LabelledNote): Miss {
  const quote = (start: number, end: number) => note.text.slice(Math.max(start, 0), end).replace(/\s+/g, " ");
  return {
    note: note.id,
    kind,
    type,
    drug: quote(drug.start, drug.end),
    value: quote(value.start, value.end),
    context: quote(
      Math.min(drug.start, value.start) - CONTEXT_CHARACTERS,
      Math.max(drug.end, value.end) + CONTEXT_CHARACTERS,
    ),
  };
}

type TypeScores = [name: string, strict: PrecisionRecall, lenient: PrecisionRecall & Partial<CountedScore>];

function table(title: string, { strict, lenient }: Record<Mode, Scores>, more: TypeScores[] = []): string {
  const rows: TypeScores[] = [
    ...Object.keys(strict.byType).map((type): TypeScores => [type, strict.byType[type], lenient.byType[type]]),
    ...more,
    ["micro", strict.micro, lenient.micro],
    ["macro (by note)", strict.macro, lenient.macro],
  ];
  const figures = ({ precision, recall, f1 }: PrecisionRecall) =>
    [precision, recall, f1].map((each) => each.toFixed(4));
  return formatTable(
    [title, "gold", "strict P", "R", "F1", "lenient P", "R", "F1"],
    rows.map(([name, exact, overlapping]) => {
      const { truePositives, falseNegatives = 0 } = overlapping;
      const gold = truePositives === undefined ? "" : truePositives + falseNegatives;
      return [name, gold, ...figures(exact), ...figures(overlapping)];
    }),
  );
}

export function formatRelationScores({ relations, signature, concepts }: RelationScores): string {
  const tables = [
    table("relation", relations, signature && [["six signature types", signature.strict, signature.lenient]]),
  ];
  if (concepts) tables.push(table("concept", concepts));
  return tables.join("\n\n");
}

export function formatMisses(misses: readonly Miss[]): string {
  return misses
    .map(({ note, kind, type, drug, value, context }) =>
      [note, kind, type, drug, value, context].map(printable).join("\t"),
    )
    .join("\n");
}

import type { PrecisionRecall } from "../../../evaluation/precision-recall.js";
import { formatTable, printable } from "../../../platform/format.js";
import { SIGNATURE_TYPES } from "../relation.js";
import { type Annotations, type Corpus, type LabelledNote, type Link, linkOf } from "./corpus.js";
import { readAnswers } from "./read-answers.js";
import { type CorpusOptions, readCorpus } from "./read-corpus.js";
import {
  type CountedScore,
  entitiesMatch,
  linksMatch,
  type Mode,
  matchItems,
  poolCounts,
  type Scores,
  scoreItems,
} from "./score-items.js";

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

export async function readRelationsGold(path: string, options: CorpusOptions) {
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

type Row = [name: string, strict: PrecisionRecall, lenient: PrecisionRecall & Partial<CountedScore>];

function table(title: string, { strict, lenient }: Record<Mode, Scores>, more: Row[] = []): string {
  const rows: Row[] = [
    ...Object.keys(strict.byType).map((type): Row => [type, strict.byType[type], lenient.byType[type]]),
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

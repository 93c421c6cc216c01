import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import { openNotes } from "../../engine/open-notes.js";
import type { Finding } from "../../engine/task.js";
import type { GoldOptions, TestSet } from "../../evaluation/benchmark.js";
import type { Index } from "../../indexing/open-index.js";
import type { Note } from "../../input/note.js";
import { RefusedError } from "../../platform/errors.js";
import type { Span } from "../../text/span.js";
import type { Training } from "../task.js";
import type { Reading, RelationType } from "./relation.js";
import { type Annotations, type Corpus, linkOf } from "./scoring/annotations.js";
import { readAnswers } from "./scoring/read-answers.js";
import { readCorpus } from "./scoring/read-corpus.js";
import { scoreRelations } from "./scoring/score-relations.js";

const DRUG = "Drug";

/** Its rows are the drugs, and the values with their drugs as targets. */
export const relationEncoding = spanEncoding({ field: "type", anchor: DRUG });

export function drugRow(drug: Span): Finding {
  return { value: DRUG, spans: [drug], fields: { type: DRUG }, source: "rules" };
}

export function relationRow({ type, drug, value }: { type: string; drug: Span; value: Span }): Finding {
  return { value: type, spans: [value], target: drug, fields: { type }, source: "rules" };
}

export function readingOf(rows: readonly Finding[]): Reading {
  return {
    drugs: rows.flatMap(({ target, spans }) => (target ? [] : spans)),
    relations: rows.flatMap(({ target: drug, spans: [value], fields }) =>
      drug ? { type: fields?.type as RelationType, drug, value, decidedBy: "encoder" as const } : [],
    ),
  };
}

/** A corpus's or a run's drugs and relations as rows, with Chartsift's names for their types. */
function rowsOfAnnotations({ entities, links }: Annotations, typeNames?: Corpus["typeNames"]): Finding[] {
  const ownName = (type: string) =>
    !typeNames || typeNames[type] === type ? type : Object.keys(typeNames).find((own) => typeNames[own] === type);
  return [
    ...entities.filter(({ type }) => type === "Drug").map(drugRow),
    ...links.flatMap((link) => {
      const type = ownName(link.type);
      return type ? relationRow({ ...link, type }) : [];
    }),
  ];
}

function relationTest(corpus: Corpus): TestSet {
  const annotate = (rows: Finding[]): Annotations => ({
    entities: [],
    links: readingOf(rows).relations.map(({ type, value, drug }) => linkOf(type, value, drug)),
  });
  return {
    description: `${corpus.format}, micro scores of relations.`,
    notes: corpus.notes.map(({ note }) => note),
    score(rows) {
      const answers = new Map(Array.from(rows, ([id, own]) => [id, annotate(own)]));
      const { strict, lenient } = scoreRelations(corpus, answers).relations;
      const byType = Object.entries(strict.byType).map(([type, { f1 }]) => [`strict F1, ${type}`, f1]);
      return { "strict F1": strict.micro.f1, "lenient F1": lenient.micro.f1, ...Object.fromEntries(byType) };
    },
  };
}

export async function loadTraining({ mapper }: Index, { negatives }: GoldOptions): Promise<Training> {
  return {
    encoding: relationEncoding,
    openInput: openNotes,
    async readExamples([path, another], { split, limit }) {
      if (another)
        throw new RefusedError("Relations are learnt from one corpus. Name the folder that holds its files.");
      const corpus = await readCorpus(path, { split, limit, negatives });
      const trainSet = corpus.notes.map(({ note, gold }) => ({
        tagged: mapper.tag(note),
        rows: rowsOfAnnotations(gold, corpus.typeNames),
      }));
      return { trainSet, testSet: relationTest(corpus) };
    },
  };
}

/** A finished run's drugs and relations as rows, by note. */
export async function readRunRows(folder: string, notes: readonly Note[]): Promise<Map<string, Finding[]>> {
  return new Map(Array.from(await readAnswers(folder, notes), ([id, found]) => [id, rowsOfAnnotations(found)]));
}

import { groupBy } from "../../platform/collections.js";
import type { Sentence } from "../../text/sentence.js";
import { sentenceAt } from "../../text/sentence.js";
import { overlaps } from "../../text/span.js";
import type { Source } from "../../timeline/event.js";
import type { Chart } from "./chart.js";
import type { Criterion } from "./protocol/protocol.js";
import type { Evidence } from "./verdict.js";

const passage = ({ note }: Source, { start, end }: Sentence): Evidence => ({ note, start, end });

export interface Selection {
  chart: Chart;
  criterion: Criterion;
  /** What the rules found and could not settle. */
  evidence: readonly Evidence[];
  signal?: AbortSignal;
}

/** Chooses the sentences that a model reads, in the order of the record. */
export type Selector = (selection: Selection) => Evidence[] | Promise<Evidence[]>;

export function wholeRecord({ chart }: Pick<Selection, "chart">): Evidence[] {
  return chart.notes.flatMap((source) => source.tagged.sentences.map((sentence) => passage(source, sentence)));
}

/** The sentences in which any of the quotes start, in the order of the record. */
export function sentencesAround(chart: Chart, quotes: readonly Evidence[]): Evidence[] {
  const quotesIn = groupBy(quotes, ({ note }) => note);
  return chart.notes.flatMap((source) => {
    const { sentences } = source.tagged;
    const indexes = (quotesIn.get(source.note) ?? []).map(({ start }) => sentenceAt(sentences, start));
    return [...new Set(indexes)].sort((a, b) => a - b).map((index) => passage(source, sentences[index]));
  });
}

/**
 * A criterion's concept summary: the sentences that hold its concepts or the rules' evidence, and those that these
 * cannot be read without, such as the heading "Family history" or a table's row of dates.
 */
export function selectSentences(chart: Chart, { sets }: Criterion, evidence: readonly Evidence[] = []): Evidence[] {
  const quotes = chart
    .find((concept) => sets.some((set) => set.has(concept)))
    .flatMap(({ mention, source: { note } }) => {
      const dates = (mention.measurements ?? []).flatMap(({ date }) => date ?? []);
      return [mention, ...(mention.cues ?? []), ...dates].map(({ start, end }) => ({ note, start, end }));
    });
  return sentencesAround(chart, [...evidence, ...quotes]);
}

/** Text that is not in English and bare codes decide nothing, whoever reads them. */
export function withoutUnread(chart: Chart, passages: Evidence[]): Evidence[] {
  const unread = chart.unread.filter(({ stems }) => !stems);
  const inNote = groupBy(unread, ({ evidence }) => evidence.note);
  return passages.filter((passage) => !inNote.get(passage.note)?.some(({ evidence }) => overlaps(evidence, passage)));
}

/** A criterion that names no concept, and has no evidence either, can only be answered from the whole record. */
export function byConcepts({ chart, criterion, evidence }: Selection): Evidence[] {
  const hasLeads = criterion.sets.length > 0 || evidence.length > 0;
  return hasLeads ? selectSentences(chart, criterion, evidence) : wholeRecord({ chart });
}

import type { Mention } from "../../mapper/mention.js";
import { groupBy } from "../../platform/collections.js";
import { firstWhere } from "../../text/first-where.js";
import { sentenceAt } from "../../text/sentence.js";
import type { Source } from "../../timeline/event.js";
import type { Chart } from "./chart.js";
import type { Evidence } from "./verdict.js";

export interface Passage extends Evidence {
  /** The newest copy, where a later note repeats the statement. */
  lastCopy?: Evidence;
}

const plain = (text: string): string => text.replace(/\s+/g, " ").trim();

const reading = ({ negated, uncertain, historical, hypothetical, subject, status }: Mention): string =>
  [negated, uncertain, historical, hypothetical, subject, status].join();

/** What makes two sentences one statement, and the offsets of the text that a sentence cannot be read without. */
function describe({ start, end }: Evidence, { note, tagged: { sentences, mentions } }: Source) {
  const mentionFrom = (offset: number) => firstWhere(mentions.length, (at) => mentions[at].start >= offset);
  const inside = mentions.slice(mentionFrom(start), mentionFrom(end));
  const sentence = sentences[sentenceAt(sentences, start)];
  const dates = inside.flatMap(({ measurements = [] }) => measurements.flatMap(({ date }) => date ?? []));
  const heading = sentences[sentence.headingSentence] ?? sentence;
  const needs = [heading, ...dates, ...inside.flatMap(({ cues = [] }) => cues)].map((span) => span.start);
  // "Diabetes" under "Family history" is another statement, and an undated copy cannot say when one was first made.
  const context = [sentence.section, note.date === undefined, ...inside.map(reading)];
  const texts = [...dates, { start, end }].map((span) => plain(note.text.slice(span.start, span.end)));
  return { key: [...context, ...texts].join("\n"), needs };
}

/**
 * Keeps the first of each statement that was copied forward, with its last copy noted. Passages are sentences of the
 * chart, in the order of the record. A repeated heading or row of dates stays where a new sentence depends on it.
 */
export function dropRepeats(passages: readonly Evidence[], chart: Chart): Passage[] {
  const inNote = groupBy(passages, ({ note }) => note);
  const firsts = new Map<string, Passage>();
  return chart.notes.flatMap((source) => {
    const own = (inNote.get(source.note) ?? []).map((passage): Passage => ({ ...passage }));
    const kept = new Set<Passage>();
    for (const passage of own) {
      const { key, needs } = describe(passage, source);
      const first = firsts.get(key);
      // Within one note, the same words may well be about two things.
      if (first && first.note !== passage.note) {
        first.lastCopy = { note: passage.note, start: passage.start, end: passage.end };
        continue;
      }
      if (!first) firsts.set(key, passage);
      kept.add(passage);
      for (const offset of needs) {
        const holder = own[firstWhere(own.length, (at) => own[at].end > offset)];
        if (holder && holder.start <= offset) kept.add(holder);
      }
    }
    return own.filter((passage) => kept.has(passage));
  });
}

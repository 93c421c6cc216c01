import type { Note } from "../../input/note.js";
import { firstWhere } from "../../text/first-where.js";
import { sentenceAt } from "../../text/sentence.js";
import type { Span } from "../../text/span.js";
import type { Encoding, Finding, InputShape } from "../task.js";
import { joinParts, windowsOver } from "./windows.js";

interface DocumentOptions {
  /** Whether a note has exactly one label, or else any number. */
  isExclusive: boolean;
  /** For a pair: the part of the note to read, and the statement to judge by it. */
  split?(note: Note): { premise: Span; hypothesis: Span } | undefined;
}

/** A note's windows are learnt from together, and must fit in memory. All of them are read when answering. */
const MOST_WINDOWS_TAUGHT = 32;

/** Labels for a whole note. Any token may speak for a label, and the sentence of the one that speaks most is quoted. */
export function documentEncoding({ isExclusive, split }: DocumentOptions): Encoding {
  function pose(note: Note, { pieces, window }: InputShape) {
    const { premise = { start: 0, end: note.text.length }, hypothesis } = split?.(note) ?? {};
    const statement = hypothesis ? [pieces.split(note.text, hypothesis).ids.slice(0, window >> 1)] : [];
    const { ids, words } = pieces.split(note.text, premise);
    const windows = windowsOver(ids.length, window - joinParts(pieces, [[]], statement).ids.length);
    const inputs = windows.map(({ start, end }) => joinParts(pieces, [ids.slice(start, end)], statement));
    return { premise, hypothesis, words, windows, inputs };
  }

  return {
    keysOf: ({ value }) => [`${value}`],
    claimOf: ({ value }) => ({ group: "", label: value }),
    answers: (labels) => [...labels],

    examples({ tagged, rows, doubtful = [] }, shape, labelOf) {
      const inputs = pose(tagged.note, shape).inputs.slice(0, MOST_WINDOWS_TAUGHT);
      const labelsOf = (among: readonly Finding[]) =>
        [...new Set(among.flatMap(({ value }) => value ?? []))].map(labelOf);
      const present = labelsOf(rows);
      if (inputs.length === 0) return [];
      if (isExclusive) return present.length === 1 ? [{ inputs, answer: present[0] }] : [];
      return [{ inputs, present, doubtful: labelsOf(doubtful) }];
    },

    async read({ note, sentences }, encoder) {
      const { premise, hypothesis: target, words, windows, inputs } = pose(note, encoder);
      const labels = encoder.labels.map((value) => ({ value, odds: 0, top: Number.NEGATIVE_INFINITY, piece: 0 }));
      for (const [number, { start, end }] of windows.entries()) {
        for (const [at, logits] of (await encoder.run(inputs[number])).entries()) {
          const piece = start + at - 1;
          for (const [column, label] of labels.entries()) {
            label.odds += Math.exp(logits[column]);
            if (at > 0 && piece < end && logits[column] > label.top) [label.top, label.piece] = [logits[column], piece];
          }
        }
      }
      const ranked = labels.filter(({ odds }) => odds > (isExclusive ? 0 : 1)).sort((a, b) => b.odds - a.odds);
      if (isExclusive && ranked.length === 0) return [{ value: null, spans: [], target, source: "encoder" }];
      return ranked.slice(0, isExclusive ? 1 : undefined).map(({ value, piece }) => {
        const word = words[firstWhere(words.length, (at) => words[at].piece > piece) - 1];
        const { start, end } = sentences[sentenceAt(sentences, word.start)];
        return { value, spans: [{ start, end: Math.min(end, premise.end) }], target, source: "encoder" };
      });
    },
  };
}

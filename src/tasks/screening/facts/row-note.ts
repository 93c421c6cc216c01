import type { Note, RowPlace } from "../../../input/note.js";
import type { Mention } from "../../../mapper/mention.js";
import type { DayRange } from "../../../text/day.js";
import type { Sentence } from "../../../text/sentence.js";
import { type Tokens, tokenize } from "../../../text/tokenize.js";
import type { ChartNote } from "../chart.js";

/** A row has been read by its fields, so to the rules its whole line is one token, which is no cue. */
export const ROW_TOKENS = tokenize("row");

export function wholeLine(text: string, { count }: Tokens): Sentence {
  return {
    start: 0,
    end: text.length,
    firstToken: 0,
    lastToken: count - 1,
    bodyToken: 0,
    section: "other",
    headingSentence: -1,
  };
}

export const rowId = ({ file, line }: RowPlace): string => `${file}:${line}`;

/** A table's row as a note of one line, which rules and models read like any other. Every mention spans it whole. */
export function rowNote(note: Note, written: DayRange, found: readonly Mention[] = []): ChartNote {
  const sentence = wholeLine(note.text, ROW_TOKENS);
  const { start, end, firstToken, lastToken } = sentence;
  const mentions = found.map((mention) => ({
    ...mention,
    start,
    end,
    firstToken,
    lastToken,
    sentence: 0,
    cues: undefined,
    date: mention.date && { ...mention.date, start, end },
    measurements: mention.measurements?.map((measurement) => ({ ...measurement, start, end })),
  }));
  return { note, written, isRow: true, tagged: { note, tokens: ROW_TOKENS, sentences: [sentence], mentions } };
}

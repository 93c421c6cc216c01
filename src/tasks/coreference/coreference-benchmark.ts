import type { Answered, Benchmark } from "../../evaluation/benchmark.js";
import { type Counts, countShared, precisionRecall } from "../../evaluation/precision-recall.js";
import type { Note } from "../../input/note.js";
import { readNotes } from "../../input/open-input.js";
import { wordsIn } from "../../models/asking/find-quote.js";
import { mean } from "../../platform/collections.js";
import { RefusedError, UnreadableError } from "../../platform/errors.js";
import { readTable } from "../../platform/tables/read-table.js";
import { codePointOffsets, type Span } from "../../text/span.js";

export interface PronounCase {
  note: Note;
  target: Span;
  antecedent: Span;
}

const COLUMNS = {
  note: ["note", "note_id", "id"],
  pronounStart: ["pronoun_start"],
  pronounEnd: ["pronoun_end"],
  antecedentStart: ["antecedent_start"],
  antecedentEnd: ["antecedent_end"],
};

/** Joins a table of note ids and offsets to the notes that it labels. */
async function readPronounCases(path: string, { notes: notesPath }: { notes?: string }): Promise<PronounCase[]> {
  if (!notesPath) throw new RefusedError("Coreference gold holds only ids and offsets. Name its notes with `notes`.");
  const required = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];
  const rows = [];
  for await (const row of readTable(path, { columns: COLUMNS, required })) rows.push(row);
  const ids = new Set(rows.map(({ values }) => values.note.trim()));
  const notes = new Map<string, Note>();
  for await (const note of readNotes([notesPath])) if (ids.has(note.id)) notes.set(note.id, note);

  return rows.map(({ values, line }) => {
    const note = notes.get(values.note.trim());
    if (!note) throw new UnreadableError(path, `${notesPath} has no note with this id`, line);
    const { toUtf16 } = codePointOffsets(note.text);
    const spanOf = (...cells: string[]): Span => {
      const [start, end] = cells.map((cell) => (/^\d+$/.test(cell.trim()) ? toUtf16(Number(cell)) : Number.NaN));
      if (start < end && end <= note.text.length) return { start, end };
      throw new UnreadableError(path, "these offsets are not a span of the note", line);
    };
    const target = spanOf(values.pronounStart, values.pronounEnd);
    const word = /(?<!\p{L})\p{L}+/uy;
    word.lastIndex = target.start;
    if (!word.test(note.text) || word.lastIndex !== target.end) {
      throw new UnreadableError(
        path,
        "the pronoun's offsets are not those of a word, so the note's text differs",
        line,
      );
    }
    return { note, target, antecedent: spanOf(values.antecedentStart, values.antecedentEnd) };
  });
}

/** Words are compared wherever they stand, since another mention of the same thing is as good an antecedent. */
function countUnigrams({ gold: { note, antecedent }, rows }: Answered<PronounCase>): Counts {
  const unigrams = (span: Span) => wordsIn(note.text, span).map(({ folded }) => folded);
  const wanted = new Set(unigrams(antecedent));
  const given = new Set(rows.flatMap(({ spans }) => spans.flatMap(unigrams)));
  return countShared(wanted, given);
}

const meanOf = (answered: Answered<PronounCase>[], score: "precision" | "recall"): number =>
  mean(answered.map((each) => precisionRecall(countUnigrams(each))[score]));

export const benchmark: Benchmark<PronounCase> = {
  read: readPronounCases,
  description:
    "Counts the words that an answer shares with the antecedent. Unigram scores are means over pronouns, with 0 for no answer.",
  rowsOf: ({ note, target, antecedent }) => [
    { value: note.text.slice(antecedent.start, antecedent.end), spans: [antecedent], target, source: "rules" },
  ],
  tally: (answered) => new Map([["words", countUnigrams(answered)]]),
  scores(answered) {
    const firstOnly = answered.map(({ gold, rows }) => ({
      gold,
      rows: rows.filter(({ fields }) => fields?.prompt !== "fallback"),
    }));
    return {
      "unigram precision": meanOf(answered, "precision"),
      "unigram recall": meanOf(answered, "recall"),
      "unigram precision without the fallback": meanOf(firstOnly, "precision"),
      "unigram recall without the fallback": meanOf(firstOnly, "recall"),
    };
  },
};

import { statSync } from "node:fs";
import { basename } from "node:path";
import type { Answered, Benchmark, GoldCase } from "../../evaluation/benchmark.js";
import { byFrequency, countLabels, developmentCases, labelScores } from "../../evaluation/count-labels.js";
import { isArchive, openFolder } from "../../evaluation/open-folder.js";
import type { Note } from "../../input/note.js";
import { list, USUAL_COLUMNS } from "../../input/note-columns.js";
import { readNotes } from "../../input/open-input.js";
import { UnreadableError } from "../../platform/errors.js";
import { linesOf } from "../../platform/files/read-text.js";
import { readTable } from "../../platform/tables/read-table.js";

const { text, patient, id } = USUAL_COLUMNS;
const COLUMNS = {
  text,
  patient,
  id,
  stay: ["hadm_id"],
  codes: list(
    "codes, code, icd_codes, icd_code, icd10_codes, icd10_code, icd9_codes, icd9_code, labels, label, classes",
  ),
};

/** A class's name may hold commas and spaces, so these part only codes, which each have a digit. */
function splitCodes(cell: string): string[] {
  return cell.split(/[;|\n]|["'],\s*["']/).flatMap((part) => {
    const plain = part.replace(/^[\s["']+/, "").replace(/["'\]\s]*$/, "");
    const pieces = plain.split(/[\s,]+/).filter(Boolean);
    return pieces.every((piece) => /\d/.test(piece)) ? pieces : plain;
  });
}

/** By note id or, as in MIMIC, by stay, whose notes are then joined. */
async function readTexts(path: string, isByStay: boolean): Promise<Map<string, Note>> {
  const notes = new Map<string, Note>();
  if (!isByStay) for await (const note of readNotes([path])) notes.set(note.id, note);
  else {
    for await (const { values } of readTable(path, { columns: COLUMNS, required: ["text", "stay"] })) {
      const stay = values.stay.trim();
      const earlier = notes.get(stay);
      const joined = earlier ? `${earlier.text}\n\n${values.text}` : values.text;
      notes.set(stay, { id: stay, patient: values.patient.trim() || stay, text: joined });
    }
  }
  return notes;
}

/** A table with a row for each note or for each code. With `notes`, the texts come from there. */
export async function readCodeTable(path: string, { notes }: { notes?: string }): Promise<CodedCase[]> {
  const cases = new Map<string, CodedCase>();
  const idsByText = new Map<string, string>();
  let texts: Map<string, Note> | undefined;
  const hint = "A table of codes needs each note's text, or its id and `notes`";
  const required = notes ? (["codes"] as const) : (["codes", "text"] as const);
  for await (const { values, line } of readTable(path, { columns: COLUMNS, required, hint })) {
    const stay = notes ? values.stay.trim() : "";
    const key = stay || values.id.trim() || idsByText.get(values.text) || String(line);
    if (notes) texts ??= await readTexts(notes, stay !== "");
    else idsByText.set(values.text, key);
    const note = texts ? texts.get(key) : { id: key, patient: values.patient.trim() || key, text: values.text };
    // Many stays have codes and no note.
    if (!note && stay) continue;
    if (!note) throw new UnreadableError(path, `${notes} has no note with this row's id`, line);
    const coded = cases.get(key) ?? { note, codes: [] };
    if (!coded.note.text.trim()) throw new UnreadableError(path, "the note has no text", line);
    if (note.text && note.text !== coded.note.text) {
      throw new UnreadableError(path, "an earlier row has the same id and another text", line);
    }
    coded.codes.push(...splitCodes(values.codes));
    cases.set(key, coded);
  }
  return [...cases.values()];
}

/** The English texts with their diagnoses, from the archive, its folder or one split's folder. */
function readCodiesp(path: string): CodedCase[] {
  const files = openFolder(path);
  const texts = new Map(
    files
      .filter((file) => /text_files_en\/[^/]+\.txt$/.test(file.path))
      .map((file) => [basename(file.path, ".txt"), file]),
  );
  const cases = new Map<string, CodedCase>();
  for (const file of files.filter((each) => /(?:^|\/)(?:train|dev|test)D\.tsv$/.test(each.path))) {
    for (const [at, line] of linesOf(file.read()).entries()) {
      const [id, code] = line.trim().split(/\s+/);
      if (!id) continue;
      const text = texts.get(id);
      if (!text || !code)
        throw new UnreadableError(file.path, "this is not a case in text_files_en and a code", at + 1);
      const coded = cases.get(id) ?? { note: { id, patient: id, text: text.read() }, codes: [] };
      coded.codes.push(code);
      cases.set(id, coded);
    }
  }
  if (cases.size === 0) {
    throw new UnreadableError(path, "this is not CodiEsp, which has trainD.tsv or devD.tsv beside text_files_en");
  }
  return [...cases.values()];
}

export interface CodedCase extends GoldCase {
  codes: string[];
  /** The codes that are scored, by `codeKey`, the most frequent first. */
  scored?: ReadonlyMap<string, string>;
}

const DEFAULT_TOP = 50;

/** "N39.0" and "n390" are one code. */
const codeKey = (code: string): string => code.toLowerCase().replaceAll(".", "");

const scoredAmong = (codes: readonly (string | null)[], scored: CodedCase["scored"]): string[] => [
  ...new Set(codes.flatMap((code) => scored?.get(codeKey(code ?? "")) ?? [])),
];

function tally({ gold, rows }: Answered<CodedCase>) {
  const given = rows.map(({ value }) => value);
  return countLabels(gold.codes, scoredAmong(given, gold.scored));
}

/** The most frequent codes, as many as give the best micro F1 when every note is given them all. */
function majorityCodes(cases: CodedCase[]): string[] {
  const uses = cases.flatMap(({ codes }) => codes);
  const ranked = byFrequency(uses);
  let right = 0;
  const scores = ranked.map((code, at) => {
    right += uses.filter((each) => each === code).length;
    return right / (uses.length + (at + 1) * cases.length);
  });
  return ranked.slice(0, scores.indexOf(scores.reduce((a, b) => Math.max(a, b), 0)) + 1);
}

export const benchmark: Benchmark<CodedCase> = {
  description:
    "Only the development split's most frequent codes are scored. The majority baseline gives every note the commonest of them.",
  read: (path, context) =>
    isArchive(path) || statSync(path).isDirectory() ? readCodiesp(path) : readCodeTable(path, context),
  settle(all, { top = DEFAULT_TOP }) {
    const spellings = new Map(all.flatMap(({ codes }) => codes.map((code) => [codeKey(code), code] as const)));
    const frequent = byFrequency(developmentCases(all).flatMap(({ codes }) => scoredAmong(codes, spellings)));
    const scored = new Map(frequent.slice(0, top).map((code) => [codeKey(code), code]));
    return all.map(({ note, codes }) => ({ note, codes: scoredAmong(codes, scored), scored }));
  },
  rowsOf: ({ codes }) => codes.map((value) => ({ value, spans: [], source: "rules" })),
  tally,
  scores(answered, { all }) {
    const always = majorityCodes(developmentCases(all));
    const own = labelScores(answered.map(tally));
    const majority = labelScores(answered.map(({ gold }) => countLabels(gold.codes, always)));
    return {
      codes: all[0].scored?.size ?? 0,
      "micro F1": own.micro.f1,
      "macro F1": own.macroF1,
      "codes given, majority": always.length,
      "micro F1, majority": majority.micro.f1,
      "macro F1, majority": majority.macroF1,
    };
  },
};

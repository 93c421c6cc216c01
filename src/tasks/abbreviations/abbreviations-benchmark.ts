import { statSync } from "node:fs";
import type { Target } from "../../engine/task.js";
import type { Answered, Benchmark, GoldCase } from "../../evaluation/benchmark.js";
import { precisionRecall } from "../../evaluation/precision-recall.js";
import type { Note } from "../../input/note.js";
import { readNotes } from "../../input/open-input.js";
import { groupBy, mean, sum } from "../../platform/collections.js";
import { RefusedError, UnreadableError } from "../../platform/errors.js";
import { decodeText, linesOf, readBytes } from "../../platform/files/read-text.js";
import { LIMITS } from "../../platform/limits.js";
import { PhraseTable } from "../../text/phrase-table.js";
import { tokenize } from "../../text/tokenize.js";
import { type Inventory, readInventory } from "./inventory.js";

export interface SenseCase extends GoldCase {
  target: Target & { choices: readonly string[] };
  form: string;
  sense: string;
}

const MOST_COMMON_SHARE = 0.95;

/** How often each short form has each sense. */
function countSenses(cases: Iterable<Pick<SenseCase, "form" | "sense">>): Map<string, Map<string, number>> {
  const counts = new Map<string, Map<string, number>>();
  for (const { form, sense } of cases) {
    const senses = counts.get(form) ?? new Map<string, number>();
    counts.set(form, senses.set(sense, (senses.get(sense) ?? 0) + 1));
  }
  return counts;
}

/** The short forms that have two or more senses among the cases, and none at 95% or more. */
function mixedForms(cases: Iterable<Pick<SenseCase, "form" | "sense">>): Set<string> {
  const isMixed = (counts: number[]) => Math.max(...counts) / sum(counts) < MOST_COMMON_SHARE;
  return new Set([...countSenses(cases)].flatMap(([form, senses]) => (isMixed([...senses.values()]) ? form : [])));
}

const LINE = /^([^|]+)\|([^|]+)\|[^|]+\|(\d+)\|(\d+)\|[^|]*\|(.*)/;
const NO_SENSE = /^(NAME$|GENERAL ENGLISH|UNSURED SENSE|MISTAKE:)/;

/** Undefined for a file in another format. A short form's choices are its senses in the file and in the inventory. */
function readCasi(path: string, inventory?: Inventory): SenseCase[] | undefined {
  if (!/\.txt$/i.test(path) || !statSync(path).isFile()) return undefined;
  const lines = linesOf(decodeText(readBytes(path, LIMITS.wholeRelease), "windows-1252")?.replace(/^ï»¿/, "") ?? "");
  if (!LINE.test(lines.find((line) => line.trim()) ?? "")) return undefined;
  const snippets = new Map<string, string>();
  const cases = lines.flatMap((line, at) => {
    if (!line.trim()) return [];
    const [, form, label, from, to, text] = LINE.exec(line) ?? [];
    if (!form) throw new UnreadableError(path, "this is not a line of CASI", at + 1);
    if (NO_SENSE.test(label)) return [];
    // The end is inclusive, and the span may take in punctuation.
    const written = text.slice(Number(from), Number(to) + 1);
    const start = Number(from) + Math.max(0, written.toUpperCase().indexOf(form.toUpperCase()));
    const end = Math.min(text.length, start + form.length);
    if (start >= end) throw new UnreadableError(path, "the offsets lie outside the text", at + 1);
    const id = String(at + 1);
    // A repeated snippet stays on one side of a split.
    if (!snippets.has(text)) snippets.set(text, id);
    return {
      note: { id, patient: snippets.get(text) ?? id, text },
      start,
      end,
      form: form.toUpperCase(),
      sense: label.split(":")[0],
    };
  });
  const counts = countSenses(cases);
  return cases.map(({ start, end, ...rest }) => {
    const listed = inventory?.get(rest.form)?.map(([name]) => name) ?? [];
    const choices = [...new Set([...(counts.get(rest.form)?.keys() ?? []), ...listed])].sort();
    return { ...rest, target: { start, end, choices } };
  });
}

type Meaning = Pick<SenseCase, "form" | "sense"> & { choices: string[] };

/**
 * Reverse substitution: labelled cases from any notes. Every long form of a short form that is mixed in these notes is
 * replaced at once, so that none is left to give the answer away.
 */
export function substituteShortForms(notes: readonly Note[], inventory: Inventory): SenseCase[] {
  const longForms = new PhraseTable<Meaning>();
  for (const [form, senses] of inventory) {
    const choices = senses.map(([name]) => name);
    for (const names of senses) {
      for (const name of names) if (name.length > form.length) longForms.add(name, { form, sense: names[0], choices });
    }
  }
  const found = notes.map(({ text }, number) => {
    const tokens = tokenize(text);
    const places = [];
    for (let at = 0; at < tokens.count; at++) {
      const phrase = longForms.longestAt(tokens, at);
      if (!phrase) continue;
      // A long form with several short forms takes them in turn, note by note.
      places.push({
        ...phrase.values[number % phrase.values.length],
        start: tokens.starts[at],
        end: tokens.ends[phrase.lastToken],
      });
      at = phrase.lastToken;
    }
    return places;
  });
  const mixed = mixedForms(found.flat());
  return notes.flatMap((original, number) => {
    const note = { ...original, text: "" };
    let copied = 0;
    const cases = found[number].flatMap(({ form, sense, choices, start, end }) => {
      if (!mixed.has(form)) return [];
      note.text += original.text.slice(copied, start) + form;
      copied = end;
      return { note, form, sense, target: { start: note.text.length - form.length, end: note.text.length, choices } };
    });
    note.text += original.text.slice(copied);
    return cases;
  });
}

/** The chance that a method gives a case this sense. It lets the random baseline be exact. */
type Method = (answered: Answered<SenseCase>, sense: string) => number;

const reader: Method = ({ rows }, sense) => Number(rows[0]?.value === sense);
const random: Method = ({ gold }) => 1 / gold.target.choices.length;

/** Accuracy, and F1 averaged over the senses that occur, each then averaged over the short forms. */
function score(forms: Answered<SenseCase>[][], method: Method): [number, number] {
  const macroF1 = (cases: Answered<SenseCase>[]) =>
    [...new Set(cases.map(({ gold }) => gold.sense))].map((sense) => {
      const own = cases.filter(({ gold }) => gold.sense === sense);
      const [truePositives, given] = [own, cases].map((among) => sum(among.map((each) => method(each, sense))));
      return precisionRecall({
        truePositives,
        falsePositives: given - truePositives,
        falseNegatives: own.length - truePositives,
      }).f1;
    });
  const accuracies = forms.map((cases) => mean(cases.map((each) => method(each, each.gold.sense))));
  return [mean(accuracies), mean(forms.map((cases) => mean(macroF1(cases))))];
}

export const benchmark: Benchmark<SenseCase> = {
  description:
    "Each use of a short form counts once, and unknown is wrong. Accuracy and macro F1 are averaged over short forms.",
  async read(path, settings) {
    const inventory = await readInventory(settings.inventory);
    const casi = readCasi(path, settings.inventory ? inventory : undefined);
    if (casi) return casi;
    const notes: Note[] = [];
    for await (const note of readNotes([path], {})) notes.push(note);
    const cases = substituteShortForms(notes, inventory);
    if (cases.length === 0)
      throw new RefusedError(`${path} is not CASI, and its notes spell out no two senses of a short form.`);
    return cases;
  },
  rowsOf: ({ sense, target }) => [
    { value: sense, spans: [{ start: target.start, end: target.end }], target, source: "rules" },
  ],
  tally(answered) {
    const right = reader(answered, answered.gold.sense);
    const falsePositives = answered.rows[0]?.value ? 1 - right : 0;
    return new Map([[answered.gold.form, { truePositives: right, falsePositives, falseNegatives: 1 - right }]]);
  },
  scores(answered, { all }) {
    const byForm = groupBy(answered, ({ gold }) => gold.form);
    const commonest = new Map(
      [...countSenses(all)].map(([form, senses]) => [form, [...senses].sort((a, b) => b[1] - a[1])[0][0]]),
    );
    const forms = [...byForm.values()];
    // A split or a limit may leave a short form with one sense.
    const mixed = [...mixedForms(answered.map(({ gold }) => gold))].map((form) => byForm.get(form) ?? []);
    const named = (suffix: string, [accuracy, f1]: number[]) => ({
      [`accuracy${suffix}`]: accuracy,
      [`macro F1${suffix}`]: f1,
    });
    return {
      "short forms": forms.length,
      ...named("", score(forms, reader)),
      ...named(", random", score(forms, random)),
      ...named(
        ", most common",
        score(forms, ({ gold }, sense) => Number(commonest.get(gold.form) === sense)),
      ),
      ...(mixed.length < forms.length && {
        "mixed short forms": mixed.length,
        ...named(", mixed only", score(mixed, reader)),
      }),
    };
  },
};

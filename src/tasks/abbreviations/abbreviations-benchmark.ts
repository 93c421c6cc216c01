import type { Answered, Benchmark } from "../../evaluation/benchmark.js";
import { precisionRecall } from "../../evaluation/precision-recall.js";
import type { Note } from "../../input/note.js";
import { readNotes } from "../../input/read-notes.js";
import { groupBy } from "../../platform/group-by.js";
import { RefusedError } from "../../platform/refused-error.js";
import { mean, sum } from "../../platform/sum.js";
import { readInventory } from "./inventory.js";
import { readCasi } from "./read-casi.js";
import { countSenses, mixedForms, type SenseCase } from "./sense-case.js";
import { substituteShortForms } from "./substitute-short-forms.js";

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

import { withChosenIndex } from "../../engine/choose-index.js";
import { openNotes } from "../../engine/open-notes.js";
import { readRows, type TaskSummary } from "../../engine/rows/row-files.js";
import type { Reader } from "../../engine/run.js";
import {
  answerCases,
  type GoldOptions,
  poolTallies,
  readCases,
  scoreCases,
  type TestSet,
} from "../../evaluation/benchmark.js";
import type { ScoredRun } from "../../evaluation/compare/comparison.js";
import { type Experiment, expandArms } from "../../evaluation/compare/experiment.js";
import { type Stage, stageOfFailure } from "../../evaluation/compare/stage.js";
import { addCounts, precisionRecall, type Tally } from "../../evaluation/precision-recall.js";
import type { Index } from "../../indexing/open-index.js";
import { groupBy } from "../../platform/collections.js";
import { count, text, yesOrNo } from "../../platform/yaml/yaml-source.js";
import type { Plan, Training } from "../task.js";
import type { ExtractTaskOptions, RowsDefinition } from "./rows-job.js";

const KEYS = {
  file: text.optional(),
  limit: count.optional(),
  top: count.optional(),
  notes: text.optional(),
  inventory: text.optional(),
};

export async function planRowsArms(
  found: RowsDefinition,
  experiment: Experiment,
  { index }: { index?: string },
): Promise<Plan<ExtractTaskOptions, TaskSummary>> {
  const { source, locate, split } = experiment;
  const { limit, top, ...paths } = experiment.ownKeys(KEYS);
  const [inventory, notesPath] = [paths.inventory, paths.notes].map((path) => path && locate(path));
  const { benchmark } = await found.benchmark();
  const part = { split, limit, top, inventory, notes: notesPath };
  const { cases, notes, targets } = await readCases(benchmark, experiment.gold, part);
  const { openTask } = await found.reader();
  const { hasRules, groups = [] } = await withChosenIndex([], { index }, async (opened) =>
    openTask(opened, { inventory }),
  );

  async function score(out: string, reader: Reader | undefined, { failedNotes }: TaskSummary): Promise<ScoredRun> {
    const failures = new Map(failedNotes.map(({ note, reason }) => [note, reason]));
    const byPatient = new Map<string, Tally>();
    const misses = answerCases(cases, await readRows(out, found.name, notes)).flatMap((answered) => {
      const { id, patient } = answered.gold.note;
      const tally = benchmark.tally(answered);
      byPatient.set(patient, poolTallies([tally, byPatient.get(patient) ?? new Map()]));
      const counts = addCounts(tally.values());
      if (counts.falsePositives + counts.falseNegatives === 0) return [];
      const failure = failures.get(id);
      const isModels =
        reader === "model" || reader === "encoder" || answered.rows.some((row) => row.source === "model");
      const stage: Stage = failure ? stageOfFailure(failure) : isModels ? "model wrong" : "rules wrong";
      return { patient, note: id, ...counts, found: answered.rows.map(({ value }) => value), stage };
    });
    return { tallies: [...byPatient.values()], misses };
  }

  const defaults = { ...(groups.length === 0 && { knowledge: "none" }), ...experiment.defaults };
  const description = `${found.name}, ${cases.length} cases. ${benchmark.description}`;
  return {
    input: notes,
    scoring: { units: "documents", group: "Group", description, hasMacro: false, measure: precisionRecall },
    arms: expandArms({ ...experiment, defaults }, { chunkCharacters: count, fallback: yesOrNo }).map((arm) => {
      const { reader, knowledge, tokenLimit, ragDepth, chunkCharacters, fallback } = arm.settings;
      const refuse = (problem: string) => source.refuse(arm.path, `the task "${found.name}" ${problem}.`);
      if (knowledge === "gold" || knowledge === "random" || tokenLimit)
        return refuse("has no gold, random or tokenLimit control");
      if (groups.length === 0 && knowledge && knowledge !== "none")
        refuse("names no concept groups, so it takes no knowledge");
      if (!hasRules && reader !== "model" && reader !== "encoder") refuse("has no rules");
      return {
        ...arm,
        options: { knowledge, ragDepth, chunkCharacters, fallback, inventory, targets },
        open: async (_, { out }) => ({ score: (summary) => score(out, reader, summary) }),
      };
    }),
  };
}

export async function readRowsGold(found: RowsDefinition, path: string, options: GoldOptions) {
  const { benchmark } = await found.benchmark();
  const gold = await readCases(benchmark, path, options);
  return {
    input: gold.notes,
    options: { targets: gold.targets },
    about: { description: benchmark.description, cases: gold.cases.length },
    score: async (folder: string) => scoreCases(benchmark, await readRows(folder, found.name, gold.notes), gold),
  };
}

export async function loadRowsTraining(found: RowsDefinition, index: Index, options: GoldOptions): Promise<Training> {
  const { encoding } = await (await found.reader()).openTask(index, options);
  const { benchmark } = await found.benchmark();
  return {
    encoding,
    openInput: (await found.input?.()) ?? openNotes,
    async readExamples(paths, { split, limit }) {
      const gold = await readCases(benchmark, paths, { ...options, split, limit });
      const { cases, notes, targets } = gold;
      const trainSet = Array.from(groupBy(cases, ({ note }) => note.id).values(), (own) => ({
        tagged: index.mapper.tag(own[0].note),
        rows: own.flatMap(benchmark.rowsOf),
        targets: targets.get(own[0].note.id),
      }));
      const score: TestSet["score"] = (rows) => {
        const { groups, scores } = scoreCases(benchmark, rows, gold);
        // The rest count things, such as short forms.
        const shares = Object.entries(scores).filter(([, score]) => score <= 1);
        return { F1: groups[groups.length - 1].f1, ...Object.fromEntries(shares) };
      };
      return { trainSet, testSet: { description: benchmark.description, notes, targets, score } };
    },
  };
}

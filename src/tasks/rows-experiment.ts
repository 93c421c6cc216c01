import { existsSync } from "node:fs";
import { readRows } from "../engine/rows/row-file.js";
import { answerCases, poolTallies, readCases } from "../evaluation/cases.js";
import { expandArms } from "../evaluation/compare/expand-arms.js";
import type { ArmOptions, OpenExperiment } from "../evaluation/compare/run-arm.js";
import { type Stage, stageOfFailure } from "../evaluation/compare/stage.js";
import type { Tally } from "../evaluation/compare/tally.js";
import { addCounts, precisionRecall } from "../evaluation/precision-recall.js";
import { openIndex } from "../indexing/open-index.js";
import { count, text, yesOrNo } from "../platform/yaml/yaml-source.js";
import { extractRows } from "./extract-task.js";
import { findTask } from "./find-task.js";

const KEYS = {
  file: text.optional(),
  limit: count.optional(),
  top: count.optional(),
  notes: text.optional(),
  inventory: text.optional(),
};

/** The experiments of every task of rows, built in or written in YAML. */
export const openExperiment: OpenExperiment = async (experiment, _, indexFolder) => {
  const { task: kind, source, locate, split } = experiment;
  const { file, limit, top, ...paths } = experiment.ownKeys(KEYS);
  if ((kind === "custom") !== Boolean(file))
    source.refuse([file ? "file" : "task"], '"task: custom" and "file" go together.');
  const found = await findTask(file && existsSync(locate(file)) ? locate(file) : (file ?? kind));
  const [inventory, notesPath] = [paths.inventory, paths.notes].map((path) => path && locate(path));
  const { benchmark } = await found.benchmark();
  const goldIndex = await openIndex(indexFolder);
  const [{ cases, notes, targets }, { hasRules, groups = [] }] = await Promise.all([
    readCases(benchmark, experiment.gold, { index: goldIndex, split, limit, top, inventory, notes: notesPath }),
    found.task().then(({ openTask }) => openTask(goldIndex, { inventory })),
  ]).finally(goldIndex.close);

  const defaults = { ...(groups.length === 0 && { knowledge: "none" }), ...experiment.defaults };
  const arms = expandArms({ ...experiment, defaults }, { chunkCharacters: count, fallback: yesOrNo }).map((arm) => {
    const { reader, knowledge, tokenLimit, ragDepth, chunkCharacters, fallback } = arm.settings;
    const refuse = (problem: string) => source.refuse(arm.path, `the task "${found.name}" ${problem}.`);
    if (knowledge === "gold" || knowledge === "random" || tokenLimit)
      return refuse("has no gold, random or tokenLimit control");
    if (groups.length === 0 && knowledge && knowledge !== "none")
      refuse("names no concept groups, so it takes no knowledge");
    if (!hasRules && reader !== "model" && reader !== "encoder") refuse("has no rules");
    const own = { knowledge, ragDepth, chunkCharacters, fallback, inventory, targets };

    async function run(options: ArmOptions) {
      const index = await openIndex(options.index);
      try {
        const result = await extractRows(found, notes, { ...options, ...own }, index);
        options.onRun();
        if (!result.summary) return result;
        const failures = new Map(result.summary.failedNotes.map(({ note, reason }) => [note, reason]));
        const byPatient = new Map<string, Tally>();
        const misses = answerCases(cases, await readRows(options.out, found.name, notes)).flatMap((answered) => {
          const { id, patient } = answered.gold.note;
          const tally = benchmark.tally(answered, index);
          byPatient.set(patient, poolTallies([tally, byPatient.get(patient) ?? new Map()]));
          const counts = addCounts(tally.values());
          if (counts.falsePositives + counts.falseNegatives === 0) return [];
          const failure = failures.get(id);
          const isModels =
            reader === "model" || reader === "encoder" || answered.rows.some((row) => row.source === "model");
          const stage: Stage = failure ? stageOfFailure(failure) : isModels ? "model wrong" : "rules wrong";
          return { patient, note: id, ...counts, found: answered.rows.map(({ value }) => value), stage };
        });
        return { ...result, scored: { tallies: [...byPatient.values()], misses } };
      } finally {
        index.close();
      }
    }
    return { ...arm, run };
  });
  const description = `${found.name}, ${cases.length} cases. ${benchmark.description}`;
  return {
    scoring: { units: "documents", group: "Group", description, hasMacro: false, measure: precisionRecall },
    arms,
  };
};

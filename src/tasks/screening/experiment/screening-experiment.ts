import { existsSync } from "node:fs";
import { z } from "zod";
import type { Scoring } from "../../../evaluation/compare/comparison.js";
import { type Experiment, expandArms } from "../../../evaluation/compare/experiment.js";
import type { Tally } from "../../../evaluation/precision-recall.js";
import { idsInSplit } from "../../../evaluation/split.js";
import type { Index } from "../../../indexing/open-index.js";
import { choice, listOf, text } from "../../../platform/yaml/yaml-source.js";
import type { ArmOptions, Plan } from "../../task.js";
import { openSelector } from "../open-selector.js";
import { type GoldLabels, readGold } from "../scoring/read-gold.js";
import {
  EVERYONE,
  type Miss,
  outcomeOf,
  readVerdicts,
  scoreCriterion,
  scoreScreening,
} from "../scoring/score-screening.js";
import type { ScreenOptions } from "../screen.js";
import { cutSelection, goldSentences, randomConcepts, readGoldEvidence } from "./controls.js";
import { traceMisses } from "./trace-misses.js";

/** The scorer's counts, patient by patient. */
function tallyPatients(gold: GoldLabels, patients: Iterable<string>, misses: readonly Miss[]): Tally[] {
  const missed = new Set(misses.map(({ patient, criterion }) => `${criterion}\n${patient}`));
  return Array.from(patients, (patient) => {
    const cells = [...gold.criteria].flatMap(([key, criterion]) => {
      const label = gold.patients.get(patient)?.get(key) ?? "unclear";
      if (label === "unclear") return [];
      return [[criterion, { [outcomeOf(label, !missed.has(`${criterion}\n${patient}`))]: 1 }] as const];
    });
    return new Map(cells);
  });
}

const SCORING: Scoring = {
  units: "patients",
  group: "Criterion",
  description: "Precision, recall and F1 are the means over met and not met, as in n2c2 2018 track 1's overall F1.",
  hasMacro: true,
  measure(counts) {
    const { met, notMet, overallF1: f1 } = scoreCriterion(counts);
    return { precision: (met.precision + notMet.precision) / 2, recall: (met.recall + notMet.recall) / 2, f1 };
  },
};

const COLUMNS = { textColumn: text, idColumn: text, patientColumn: text, dateColumn: text };

export async function planArms(
  experiment: Experiment,
  { onWarning }: Pick<ArmOptions, "onWarning">,
): Promise<Plan<ScreenOptions, unknown>> {
  const { source, locate, seed, split } = experiment;
  const path = text.transform(locate);
  const keys = { notes: listOf(path), evidence: path, asOf: z.iso.date("must be a date, as YYYY-MM-DD"), ...COLUMNS };
  const { notes: paths, evidence: table, ...corpus } = experiment.ownKeys(z.object(keys).partial().shape);
  const arms = expandArms(experiment, { protocol: text, keep: choice(["newest", "oldest"]) });
  const needsTable = arms.find(({ settings }) => settings.knowledge === "gold" && !table);
  if (needsTable) source.refuse(needsTable.path, "knowledge: gold needs evidence, a table of the gold's quotes.");

  const gold = await readGold(experiment.gold, onWarning);
  const notes = paths ?? gold.notes;
  if (notes.length === 0) source.refuse(["gold"], "a table of labels holds no notes. Add notes.");
  const patients = idsInSplit(gold.labels.patients.keys(), split);
  if (patients.size === 0) source.refuse(["split"], `the gold has too few patients for a ${split} split.`);
  const evidence = table ? await readGoldEvidence(table, gold.labels, onWarning) : () => [];

  return {
    input: notes,
    scoring: SCORING,
    arms: arms.map((arm) => {
      const { knowledge, ragDepth, tokenLimit, keep, reader = "model", protocol: named = "n2c2-2018" } = arm.settings;
      const protocol = existsSync(locate(named)) ? locate(named) : named;
      const chosen =
        knowledge === "random" ? randomConcepts(seed) : knowledge === "gold" ? goldSentences(evidence) : knowledge;
      async function open(index: Index, options: ArmOptions) {
        const { select: uncut } = await openSelector({ ...options, knowledge: chosen, ragDepth });
        const select = tokenLimit ? cutSelection(uncut, tokenLimit, keep) : uncut;
        const how = { reader, select, selectsByConcept: knowledge === "concepts", evidence };
        async function score() {
          const { misses } = await scoreScreening(gold.labels, readVerdicts(options.out), patients);
          const traced = await traceMisses(misses, index, { ...corpus, ...how, notes, protocol, out: options.out });
          return { tallies: tallyPatients(gold.labels, patients, misses), misses: traced };
        }
        return { options: { knowledge: select }, score };
      }
      return { ...arm, options: { ...corpus, ...EVERYONE, patients, protocol }, open };
    }),
  };
}

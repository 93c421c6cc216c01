import { withChosenIndex } from "../../engine/choose-index.js";
import type { RunResult } from "../../engine/run.js";
import { withRun } from "../../engine/with-run.js";
import { idsInSplit } from "../../evaluation/split.js";
import { RefusedError } from "../../platform/errors.js";
import { withFolder } from "../../platform/files/with-folder.js";
import { draftLine } from "./drafting/draft-criteria.js";
import { writeCriterion } from "./drafting/draft-protocols.js";
import { createGrammar } from "./drafting/grammar/create-grammar.js";
import { openSelector } from "./open-selector.js";
import { loadProtocol } from "./protocol/load-protocol.js";
import { findTrialGpt, type JudgedPair, type PairScores, readTrialGpt, scorePairs } from "./scoring/trialgpt.js";
import type { EvaluateScreeningOptions } from "./screen.js";
import { screenPatient } from "./screen-patient.js";

/** Drafts each criterion of the TrialGPT annotations with no model, screens its patient by it, and scores the verdicts. */
export async function evaluateTrialGpt(options: EvaluateScreeningOptions): Promise<PairScores & RunResult> {
  const { gold, split = "all" } = options;
  if (options.run || options.notes)
    throw new RefusedError("TrialGPT's pairs bring their own notes and criteria: drop `run` and `notes`.");
  const all = readTrialGpt(findTrialGpt(gold) ?? gold);
  const wanted = idsInSplit(new Set(all.map(({ patient }) => patient)), split);
  if (wanted.size === 0) throw new RefusedError(`the gold has too few patients for a ${split} split`);
  return withChosenIndex([], { index: options.index, rules: options.rules }, async (index) => {
    const grammar = createGrammar(index);
    const { select } = await openSelector(options);
    const patients = [...wanted].map((id) => {
      const pairs = all.filter(({ patient }) => patient === id);
      const drafts = pairs.map(({ text, kind }, at) => draftLine(`C${at}`, text || "(no wording)", kind, grammar));
      const protocol = loadProtocol(
        { name: id, now: "automatic", criteria: drafts.map(writeCriterion) },
        index.ontology,
      );
      return { id, notes: [{ id, patient: id, text: pairs[0].note }], pairs, protocol };
    });
    options.onTotal?.({ notes: patients.length, patients: patients.length });
    return withFolder(options.out, (out) =>
      withRun({ ...options, out }, async (run) => {
        const screening = { mapper: index.mapper, reader: run.reader, select, asOf: run.today, asOfIsDefault: true };
        const judged: JudgedPair[] = [];
        const results = run.map(patients, async ({ pairs, protocol, ...patient }, context) => {
          const { verdicts } = await screenPatient(patient, { ...screening, protocol, ...context });
          return pairs.map((pair, at) => ({ ...pair, verdict: verdicts[at] }));
        });
        for await (const pairs of results) judged.push(...pairs);
        const scores = scorePairs(judged);
        return { ...run.result(), ...scores, ...(split === "held-out" && { misses: [] }) };
      }),
    );
  });
}

import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { RunOptions, RunResult } from "../../../engine/run.js";
import { withRun } from "../../../engine/with-run.js";
import { openIndex } from "../../../indexing/open-index.js";
import { RefusedError } from "../../../platform/errors.js";
import { readText } from "../../../platform/files/read-text.js";
import { withFolder } from "../../../platform/files/with-folder.js";
import { type DraftedCriterion, draftCriteria } from "./draft-criteria.js";
import { createGrammar } from "./grammar/create-grammar.js";
import { readTrials, type Trial } from "./sources/read-trials.js";
import { writeProtocol } from "./write-protocol.js";

export interface DraftOptions extends Omit<RunOptions, "out"> {
  /** A YAML file, or a folder that gets a file for each trial and keeps a model's replies. Nothing is overwritten. */
  out?: string;
  /** The index's folder. */
  index?: string;
  /** Called as the rules finish each trial, and then as a model finishes each criterion. */
  onDraft?: (progress: { stage: "rules" | "model"; done: number; total: number }) => void;
}

export interface Draft {
  name: string;
  yaml: string;
  criteria: DraftedCriterion[];
}

export interface DraftResult extends RunResult {
  drafts: Draft[];
  /** The names of the trials that have no criteria. */
  empty: string[];
}

function pathsFor(trials: readonly Trial[], out: string, isFile: boolean): string[] {
  const paths = trials.map(({ name }) => (isFile ? out : join(out, `${name.replace(/[^\p{L}\d_-]+/gu, "-")}.yaml`)));
  if (new Set(paths).size < paths.length) {
    throw new RefusedError(
      isFile ? `There are ${paths.length} trials: give \`out\` a folder.` : "Two trials have one name.",
    );
  }
  const taken = paths.find(existsSync);
  if (taken) throw new RefusedError(`${taken} exists, and may hold edits. Remove it, or give another \`out\`.`);
  return paths;
}

/** Drafts a protocol for each trial in the sources: files, or text, of criteria or ClinicalTrials.gov records. */
export async function draftProtocols(
  sources: readonly (string | { text: string })[],
  options: DraftOptions = {},
): Promise<DraftResult> {
  const { out, signal, onDraft } = options;
  const trials = sources.flatMap((source) =>
    typeof source === "string" ? readTrials(readText(source), source) : readTrials(source.text, "criteria"),
  );
  const isFile = /\.ya?ml$/i.test(out ?? "");
  const paths = out === undefined ? [] : pathsFor(trials, out, isFile);
  const index = await openIndex(options.index);
  try {
    const grammar = createGrammar(index);
    const drafted: DraftedCriterion[][] = [];
    for (const trial of trials) {
      await setImmediate();
      signal?.throwIfAborted();
      drafted.push(draftCriteria(trial, grammar));
      onDraft?.({ stage: "rules", done: drafted.length, total: trials.length });
    }
    const empty = trials.filter((_, at) => drafted[at].length === 0).map(({ name }) => name);
    if (empty.length === trials.length)
      throw new RefusedError("There are no criteria to draft. Give one on each line.");
    const result = await withFolder(isFile ? undefined : out, (folder) =>
      withRun({ ...options, out: folder }, async (run) => {
        if (run.reader === "rules") return {};
        const { proposeRule } = await import("./propose-rule.js");
        const criteria = drafted.flat();
        let at = 0;
        for await (const proposed of run.map(criteria, (criterion, context) =>
          proposeRule(criterion, grammar, context),
        )) {
          Object.assign(criteria[at++], proposed);
          onDraft?.({ stage: "model", done: at, total: criteria.length });
        }
        return run.result();
      }),
    );
    const drafts = trials.flatMap((trial, at) => {
      if (options.dryRun || drafted[at].length === 0) return [];
      const yaml = writeProtocol(trial, drafted[at], index.ontology.sourceNames);
      if (paths[at]) {
        mkdirSync(dirname(paths[at]), { recursive: true });
        writeFileSync(paths[at], yaml);
      }
      return { name: trial.name, yaml, criteria: drafted[at] };
    });
    return { ...result, drafts, empty };
  } finally {
    index.close();
  }
}

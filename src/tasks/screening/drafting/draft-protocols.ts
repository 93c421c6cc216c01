import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Document, isMap, isScalar, visit } from "yaml";
import type { RunOptions, RunResult } from "../../../engine/run.js";
import { withRun } from "../../../engine/with-run.js";
import { openIndex } from "../../../indexing/open-index.js";
import { RefusedError } from "../../../platform/errors.js";
import { readText } from "../../../platform/files/read-text.js";
import { withFolder } from "../../../platform/files/with-folder.js";
import { type DraftedCriterion, draftCriteria } from "./draft-criteria.js";
import { createGrammar } from "./grammar/create-grammar.js";
import type { WrittenRule } from "./grammar/piece.js";
import { readTrials, type Trial } from "./read-trials.js";

const ADVICE = ` A draft. Compare each rule with its text, try it with "chartsift protocol check", then set "reviewed: true".
 Until then a criterion flags and ranks patients, but makes nobody ineligible.
 One with no rule is a question for a model or a person.`;

/** Whether the rule asks only that things be absent, which a silent record satisfies. */
function asksAbsence({ not, all }: WrittenRule): boolean {
  if (Array.isArray(all)) return all.every(asksAbsence);
  return not !== undefined && !/"(?:measurement|result|age)":/.test(JSON.stringify(not));
}

/** A criterion with the keys of a protocol. */
export function writeCriterion({ id, kind, text, rule, atVisit, concepts }: DraftedCriterion) {
  return {
    id,
    kind,
    text,
    question: `Is this true of the patient: ${text.replace(/[\s.;,:?]+$/, "")}?`,
    reviewed: false,
    atVisit: atVisit || undefined,
    default: kind === "inclusion" && rule && asksAbsence(rule) ? "met" : undefined,
    concepts: rule || atVisit || concepts.length === 0 ? undefined : concepts,
    rule,
  };
}

/** The protocol's YAML. `sources` are the terminologies that were loaded to draft it. */
function writeProtocol({ name, title }: Trial, criteria: DraftedCriterion[], sources: readonly string[]): string {
  const protocol = {
    name,
    title: title?.trim() || undefined,
    sources: sources.length > 0 ? sources : undefined,
    now: "automatic",
    criteria: criteria.map(writeCriterion),
  };
  const document = new Document(protocol, { aliasDuplicateObjects: false });
  document.commentBefore = ADVICE;
  visit(document, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
  });
  for (const [position, { reworded }] of criteria.entries()) {
    const node = document.getIn(["criteria", position]);
    if (!isMap(node)) continue;
    node.spaceBefore = position > 0;
    if (reworded) node.commentBefore = ` The rule is of a model's rewording: ${reworded}`;
  }
  return document.toString({ lineWidth: 120, flowCollectionPadding: false });
}

export interface DraftOptions extends Omit<RunOptions, "out"> {
  /** A YAML file, or a folder that gets a file for each trial and keeps a model's replies. Nothing is overwritten. */
  out?: string;
  /** The index's folder. */
  index?: string;
  /** Called as the rules finish each trial, and then as a model finishes each criterion. */
  onDraft?: (progress: { stage: "rules" | "model"; done: number; total: number }) => void;
}

export interface DraftResult extends RunResult {
  drafts: { name: string; yaml: string; criteria: DraftedCriterion[] }[];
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

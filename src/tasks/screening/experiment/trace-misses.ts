import { join } from "node:path";
import type { Reader } from "../../../engine/run.js";
import { type Stage, stageOfFailure, stageOfUntagged } from "../../../evaluation/compare/stage.js";
import type { Index } from "../../../indexing/open-index.js";
import type { NoteOptions } from "../../../input/note-options.js";
import { readPatients } from "../../../input/read-patients.js";
import type { Mapper } from "../../../mapper/create-mapper.js";
import type { Concept } from "../../../ontology/concept.js";
import { readJsonLines } from "../../../platform/files/read-json-lines.js";
import { plainName } from "../../../platform/tables/find-header.js";
import { today } from "../../../text/day.js";
import { openChart } from "../chart.js";
import { loadProtocol } from "../protocol/load-protocol.js";
import type { Miss } from "../scoring/score-screening.js";
import { type Selection, type Selector, selectSentences, wholeRecord } from "../select-sentences.js";
import type { Evidence } from "../verdict.js";
import { VERDICTS_FILE } from "../verdict-rows.js";
import { type GoldEvidence, textOf, touches } from "./controls.js";

interface TraceOptions extends Pick<Selection, "chart" | "criterion"> {
  reader: Reader;
  mapper: Mapper;
  /** What the arm shows a model. */
  select: Selector;
  /** Whether that depends on the criterion's concepts being tagged. */
  selectsByConcept: boolean;
  /** Where the gold's quotes are, if it has any. */
  quotes: Evidence[];
}

/** The first stage that lost what a wrong verdict needed. */
async function traceVerdict(
  { verdict, reason, evidence }: Miss,
  modelDecided: boolean,
  { chart, criterion, reader, mapper, select, selectsByConcept, quotes }: TraceOptions,
): Promise<Stage> {
  if (verdict === "failed") return stageOfFailure(reason);
  if (modelDecided && evidence.length === 0 && reason.includes("quoted nothing")) return "not grounded";
  // A default stands in for a model that found nothing, and only the reason tells.
  const byModel = reader === "model" || modelDecided || reason.startsWith("the model");
  const wrong = byModel ? "model wrong" : "rules wrong";
  const shown = byModel ? await select({ chart, criterion, evidence: [] }) : selectSentences(chart, criterion);

  // Rules for age and sex read no concepts.
  if (!byModel && criterion.sets.length === 0) return wrong;
  if (quotes.length === 0) {
    if (evidence.length > 0 || shown.length === wholeRecord({ chart }).length) return wrong;
    if (shown.length === 0) return "not selected";
    // The answer may lie in what was shown or in what was left out.
    return "untraced";
  }
  const isQuoted = (place: Evidence) => quotes.some((quote) => touches(quote, place));
  if (shown.some(isQuoted)) return wrong;
  const isWanted = (concept: Concept) => criterion.sets.some((set) => set.has(concept));
  if ((byModel && !selectsByConcept) || selectSentences(chart, criterion).some(isQuoted)) return "not selected";
  return criterion.sets.length === 0 ? "not selected" : stageOfUntagged(quotes.map(textOf), mapper, isWanted);
}

/** How the run in `out` was made. */
interface TracedRun extends NoteOptions, Pick<TraceOptions, "reader" | "select" | "selectsByConcept"> {
  out: string;
  notes: readonly string[];
  protocol: string;
  asOf?: string;
  evidence: GoldEvidence;
}

const keyOf = (criterion: unknown, patient: unknown): string => `${plainName(String(criterion))} ${patient}`;

/** Opens the records of the patients with misses again, to see what their reader had before it. */
export async function traceMisses(misses: readonly Miss[], { mapper, ontology }: Index, run: TracedRun) {
  if (misses.length === 0) return [];
  const traced = new Map(
    misses.map((miss) => [keyOf(miss.criterion, miss.patient), { ...miss, stage: "untraced" as Stage }]),
  );
  const deciders = new Map<string, unknown>();
  for await (const { value } of readJsonLines(join(run.out, VERDICTS_FILE))) {
    deciders.set(keyOf(value.criterion, value.patient), value.decidedBy);
  }
  const protocol = loadProtocol(run.protocol, ontology);
  const now = { asOf: run.asOf ?? today(), asOfIsDefault: !run.asOf };
  const patients = new Set(misses.map(({ patient }) => patient));
  // The run has reported what cannot be read.
  for await (const patient of readPatients(run.notes, { ...run, facts: [], patients, onFailure() {} })) {
    const chart = openChart(patient, { protocol, mapper, ...now });
    for (const criterion of protocol.criteria) {
      const key = keyOf(criterion.id, patient.id);
      const miss = traced.get(key);
      if (!miss || miss.verdict === "missing") continue;
      const quotes = run.evidence(chart, criterion.id);
      miss.stage = await traceVerdict(miss, deciders.get(key) === "model", {
        ...run,
        chart,
        criterion,
        mapper,
        quotes,
      });
    }
  }
  return [...traced.values()];
}

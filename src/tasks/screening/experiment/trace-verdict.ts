import type { Reader } from "../../../engine/run.js";
import { type Stage, stageOfFailure, stageOfUntagged } from "../../../evaluation/compare/stage.js";
import type { Mapper } from "../../../mapper/create-mapper.js";
import type { Concept } from "../../../ontology/concept.js";
import type { Miss } from "../scoring/score-screening.js";
import { type Selection, type Selector, selectSentences, wholeRecord } from "../select-sentences.js";
import type { Evidence } from "../verdict.js";
import { textOf, touches } from "./controls.js";

export interface TraceOptions extends Pick<Selection, "chart" | "criterion"> {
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
export async function traceVerdict(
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

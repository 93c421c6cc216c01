import type { Counts } from "../../evaluation/precision-recall.js";
import { overlaps } from "../../text/overlaps.js";
import type { Span } from "../../text/span.js";
import type { Entity } from "../drugs/scoring/corpus.js";

/** Scores spans against the tokens of one type. A token counts as found if any span touches it. */
export function countTokens(tokens: readonly Entity[], type: string, spans: readonly Span[]): Counts {
  const found = tokens.filter((token) => spans.some((span) => overlaps(span, token)));
  const countWanted = (among: readonly Entity[]) => among.filter((token) => token.type === type).length;
  const truePositives = countWanted(found);
  return {
    truePositives,
    falsePositives: found.length - truePositives,
    falseNegatives: countWanted(tokens) - truePositives,
  };
}

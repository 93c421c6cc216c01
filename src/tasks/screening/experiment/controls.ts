import { seededRandom } from "../../../evaluation/compare/seeded-random.js";
import { takeTokens } from "../../../evaluation/compare/take-tokens.js";
import { estimateTokens } from "../../../models/estimate-tokens.js";
import { overlaps } from "../../../text/span.js";
import { dropRepeats } from "../drop-repeats.js";
import { byConcepts, type Selector, sentencesAround, wholeRecord } from "../select-sentences.js";
import type { Evidence } from "../verdict.js";
import type { GoldEvidence } from "./gold-evidence.js";

export const textOf = ({ note, start, end }: Evidence): string => note.text.slice(start, end);

export const touches = (a: Evidence, b: Evidence): boolean => a.note === b.note && overlaps(a, b);

/** The sentences of concepts drawn by chance from the record, as much text as the concept summary has. */
export function randomConcepts(seed: string): Selector {
  return function random(selection) {
    const { chart, criterion } = selection;
    const summary = byConcepts(selection);
    if (summary.length === 0) return [];
    const draw = seededRandom(seed, criterion.id, summary[0].note.patient);
    const ranks = new Map<unknown, number>();
    const quotes = chart
      .find(() => true)
      .map(({ mention: { concept, start, end }, source: { note } }) => {
        const rank = ranks.get(concept) ?? draw();
        ranks.set(concept, rank);
        return { note, start, end, rank };
      });
    quotes.sort((a, b) => a.rank - b.rank);
    const sentences = new Map(
      quotes.flatMap((quote) => sentencesAround(chart, [quote])).map((each) => [`${each.start} ${each.note.id}`, each]),
    );
    return sentencesAround(
      chart,
      takeTokens([...sentences.values()], estimateTokens(summary.map(textOf).join(" ")), textOf),
    );
  };
}

/** The sentences that the gold quotes, and so the best that any selection could do. */
export function goldSentences(evidence: GoldEvidence): Selector {
  return function gold({ chart, criterion }) {
    const quotes = evidence(chart, criterion.id);
    return wholeRecord({ chart }).filter((sentence) => quotes.some((quote) => touches(quote, sentence)));
  };
}

/** Cuts a selection to `limit` tokens of note text. Repeats go first, so that every arm can fill its budget. */
export function cutSelection(select: Selector, limit: number, keep: "newest" | "oldest" = "newest"): Selector {
  const inTurn = (passages: Evidence[]) => (keep === "newest" ? passages.toReversed() : passages);
  return async function cut(selection) {
    return inTurn(takeTokens(inTurn(dropRepeats(await select(selection), selection.chart)), limit, textOf));
  };
}

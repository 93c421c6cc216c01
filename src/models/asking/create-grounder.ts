import type { Span } from "../../text/span.js";
import { type Dropped, noneDropped } from "./dropped.js";
import { findQuote, type GroundedSpan, wordsIn } from "./find-quote.js";

/** Ties the quotes of one reply to the note. */
export interface Grounder {
  /** Every place that holds the quote, in order. */
  places(quote: string): GroundedSpan[];
  /**
   * Takes the place of least cost, or counts the quote as dropped. A place taken before costs `reuseCost` more, and the
   * earliest wins a tie, so that a repeated quote moves through the note in order.
   */
  ground(quote: string, cost?: (place: GroundedSpan) => number, reuseCost?: number): GroundedSpan | undefined;
  /** The note's own words at a place. */
  quote(place: Span): string;
  dropped: Dropped;
}

/** `shown` is what the model saw of `text`. `examples` is the text of the prompt's examples. */
export function createGrounder(
  text: string,
  shown: readonly Span[] = [{ start: 0, end: text.length }],
  examples = "",
): Grounder {
  const stretches = shown.map((span) => wordsIn(text, span));
  const found = new Map<string, GroundedSpan[]>();
  const uses = new Map<number, number>();
  const dropped = noneDropped();

  const isFromExample = (quote: string): boolean =>
    findQuote(quote, examples, [wordsIn(examples)]).some(({ match }) => match !== "fuzzy");

  function places(quote: string): GroundedSpan[] {
    let spans = found.get(quote) ?? findQuote(quote, text, stretches);
    // An example's words that only resemble the note's were copied, not misspelled.
    if (spans[0]?.match === "fuzzy" && isFromExample(quote)) spans = [];
    found.set(quote, spans);
    return spans;
  }

  const ground: Grounder["ground"] = (quote, cost = () => 0, reuseCost = 1) => {
    const candidates = places(quote);
    if (candidates.length === 0) {
      dropped[isFromExample(quote) ? "fromExample" : "absent"]++;
      return undefined;
    }
    const costs = candidates.map((place) => cost(place) + (uses.get(place.start) ?? 0) * reuseCost);
    const best = candidates[costs.indexOf(Math.min(...costs))];
    uses.set(best.start, (uses.get(best.start) ?? 0) + 1);
    return best;
  };

  return { places, ground, quote: ({ start, end }) => text.slice(start, end), dropped };
}

import type { Grounder } from "../../models/asking/create-grounder.js";
import { splitLines, stripBoilerplate } from "../../models/asking/split-list.js";
import type { Span } from "../../text/span.js";

const LEAD =
  /^.{0,300}?\b(?:refer(?:s|ring)? to|stands? for|(?:antecedent|noun phrase)\b.{0,200}?\bis(?![^"]*" is\b))\b:?/is;
const NO_NOUN = /^(?:\W*\b(?:it|they|them|this|these|that|which|he|she|the|an?|of|in|to|and|is|was)\b)*\W*$/i;
const MOST_WORDS = 24;

/** The reply's place nearest before the pronoun. Failing that, the place of its longest part, down to half of it. */
export function resolveAntecedent(reply: string, pronoun: Span, grounder: Grounder): Span | undefined {
  const [answer] = splitLines(stripBoilerplate(reply, LEAD));
  if (!answer) return undefined;
  const words = answer.split(/\s+/).slice(0, MOST_WORDS);
  for (let length = words.length; length * 2 >= words.length; length--) {
    for (let first = 0; first + length <= words.length; first++) {
      const quote = words.slice(first, first + length).join(" ");
      if (NO_NOUN.test(quote)) continue;
      const place = grounder.places(quote).findLast(({ end }) => end <= pronoun.start);
      if (place) return { start: place.start, end: place.end };
    }
  }
  // Counts the reply as dropped, if it is nowhere in the passage.
  grounder.ground(answer);
  return undefined;
}

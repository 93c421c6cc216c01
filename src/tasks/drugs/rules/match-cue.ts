import type { TokenSpan } from "../../../text/span.js";
import type { CueText } from "./create-cue-lexer.js";
import type { Problem } from "./create-problem-finder.js";
import type { Piece } from "./create-signature-finder.js";
import { spanOf } from "./lex.js";

export type CueValue = TokenSpan & Partial<Problem>;

export interface CueMatch {
  /** The problems among the words in the role `value`. */
  problems: Problem[];
  /** All those words, which stand for a problem that nothing else recognised. */
  words: TokenSpan;
  drugs: Piece[];
  sentence: number;
}

/** Every match of one cue's pattern, which needs the flags d and g. */
export function* matchCue(pattern: RegExp, { lexemes, drugs, problems }: CueText): Generator<CueMatch> {
  const within = <Item>(items: Map<number, Item>, [from, to]: [number, number] = [0, 0]): Item[] => {
    const found: Item[] = [];
    for (let at = from; at < to; at++) {
      const item = items.get(lexemes.firstTokens[at]);
      if (item && item !== found.at(-1)) found.push(item);
    }
    return found;
  };
  for (let match = pattern.exec(lexemes.symbols); match; match = pattern.exec(lexemes.symbols)) {
    const { value, drug } = match.indices?.groups ?? {};
    // What follows the first role may open another match: "rash from Keflex and nausea from codeine".
    pattern.lastIndex = Math.max(match.index + 1, Math.min(value[1], drug?.[1] ?? value[1]));
    yield {
      problems: within(problems, value),
      words: spanOf(lexemes, ...value),
      drugs: within(drugs, drug),
      sentence: lexemes.sentences[(drug ?? value)[0]],
    };
  }
}

import type { Mention, TaggedNote } from "../../../mapper/mention.js";
import { mayMean } from "../../../mapper/senses-of.js";
import type { Concept } from "../../../ontology/concept.js";
import { isProblem } from "../../../ontology/concept.js";
import type { TokenSpan } from "../../../text/span.js";
import { createRowMatcher } from "./create-row-matcher.js";
import { type LexOptions, lex, type Mask, spanOf, wordAt } from "./lex.js";
import type { Grammar } from "./load-grammar.js";

/** Something that a drug may be given for, or may cause. */
export interface Problem extends TokenSpan, Mask {
  concept: Concept | null | undefined;
  /** Denied, or someone else's. */
  isAbsent: boolean;
  isHypothetical: boolean;
}

/** A term that is only one of these words names no problem by itself: "side effects", "disease", "allergy". */
const GENERIC = ["harm", "generic", "common", "shift", "modifier"];

export function byFirstToken(a: Mask, b: Mask): number {
  return a.firstToken - b.firstToken;
}

export function createProblemFinder({ words, problems }: Grammar) {
  const matchRows = createRowMatcher(problems.rules);

  return ({ tokens, sentences, mentions }: TaggedNote, { masks, includes }: Omit<LexOptions, "words">): Problem[] => {
    const maskOf = (mention: Mention): Mask[] => {
      const { concept, measurements, firstToken, lastToken } = mention;
      if (concept?.group === "lab") {
        const isAbnormal = measurements?.some(({ flag }) => flag === "high" || flag === "low");
        return [{ firstToken, lastToken, kind: isAbnormal ? "abnormal" : "lab" }];
      }
      if (!mayMean(mention, isProblem)) return [];
      const listed = words.phrases.longestAt(tokens, firstToken, lastToken + 1);
      const isGeneric = listed?.lastToken === lastToken && GENERIC.some((name) => name in listed.values[0].meanings);
      return isGeneric ? [] : [{ firstToken, lastToken, kind: "condition" }];
    };
    const near = mentions.filter(
      ({ sentence, concept }) => includes?.(sentence) && concept?.group !== "drug" && concept?.group !== "anatomy",
    );
    const lexemes = lex(tokens, sentences, {
      words,
      masks: [...masks, ...near.flatMap(maskOf)].sort(byFirstToken),
      includes,
    });
    let next = 0;
    return matchRows(lexemes.symbols).map(({ from, to }) => {
      const { start, end, firstToken, lastToken } = spanOf(lexemes, from, to);
      while (next < near.length && near[next].lastToken < firstToken) next++;
      const mention = near[next]?.firstToken <= lastToken ? near[next] : undefined;
      let kind: Mask["kind"] = "problem";
      for (let at = firstToken; at <= lastToken; at++) {
        if ("harmful" in wordAt(words, tokens, at, at + 1).word.meanings) kind = "harmful";
      }
      const isAbsent = mention !== undefined && (mention.negated || mention.subject === "family");
      const isHypothetical = mention?.hypothetical ?? false;
      return { start, end, firstToken, lastToken, kind, concept: mention?.concept, isAbsent, isHypothetical };
    });
  };
}

import type { Question } from "../../engine/create-asker.js";
import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import type { Finding, OpenTask } from "../../engine/task.js";
import type { Grounder } from "../../models/asking/create-grounder.js";
import { splitLines, stripBoilerplate } from "../../models/asking/split-list.js";
import { defuseText, readPrompt } from "../../models/read-prompt.js";
import { sentenceAt } from "../../text/sentence.js";
import type { Span } from "../../text/span.js";

const LEAD =
  /^.{0,300}?\b(?:refer(?:s|ring)? to|stands? for|(?:antecedent|noun phrase)\b.{0,200}?\bis(?![^"]*" is\b))\b:?/is;
const ONLY_SMALL_WORDS = /^(?:\W*\b(?:it|they|them|this|these|that|which|he|she|the|an?|of|in|to|and|is|was)\b)*\W*$/i;
const MOST_WORDS = 24;

/** The reply's place nearest before the pronoun. Failing that, the place of its longest part, down to half of it. */
function resolveAntecedent(reply: string, pronoun: Span, grounder: Grounder): Span | undefined {
  const [answer] = splitLines(stripBoilerplate(reply, LEAD));
  if (!answer) return undefined;
  const words = answer.split(/\s+/).slice(0, MOST_WORDS);
  for (let length = words.length; length * 2 >= words.length; length--) {
    for (let first = 0; first + length <= words.length; first++) {
      const quote = words.slice(first, first + length).join(" ");
      if (ONLY_SMALL_WORDS.test(quote)) continue;
      const place = grounder.places(quote).findLast(({ end }) => end <= pronoun.start);
      if (place) return { start: place.start, end: place.end };
    }
  }
  // Counts the reply as dropped, if it is nowhere in the passage.
  grounder.ground(answer);
  return undefined;
}

/** What follows "this" or "these" where it stands alone, and not before a noun. */
const NO_NOUN =
  /^(?: *(?:[.,;:!?)\r\n]|$)| +(?:is|was|are|were|has|have|had|will|would|can|could|may|might|should|must|does|do|did|seems?|appears?|shows?|suggests?|occurs?|includes?|[a-z]+[a-df-z]ed|also|then|and|or|but|to|with|in|on|at|as|for|from|by)\b)/i;

/** The pronouns that stand for things. "He" and "she" are nearly always the patient, and "IT" is an abbreviation. */
export function findPronouns(text: string): Span[] {
  return Array.from(text.matchAll(/\b(?:[Ii]t|[Tt]hey|[Tt]hem|which|([Tt]his|[Tt]hese))\b/g)).flatMap((match) => {
    const end = match.index + match[0].length;
    return match[1] && !NO_NOUN.test(text.slice(end, end + 40)) ? [] : { start: match.index, end };
  });
}

/** Each pronoun takes the nearest span that is linked to it. With none, its answer is unknown. */
const antecedentEncoding = spanEncoding({
  anchor: "pronoun",
  finish: (rows, text, targets = findPronouns(text)) =>
    targets.map(({ start, end }) => {
      const linked = rows.filter(({ target }) => target?.start === start);
      const nearest = linked.findLast(({ spans }) => spans[0].start < start) ?? linked[0];
      return nearest ?? { value: null, spans: [], target: { start, end }, source: "encoder" };
    }),
});

const SENTENCES_BEFORE = 2;
const MOST_CHARACTERS_BEFORE = 1000;
const CLAUSE_OPENER = /^.*(?:[,;:(]|\b(?:and|but|so|that|although|as|if|when|because|until)\b)\s*/is;

/** A few words of the pronoun's clause on each side, which tell it from others like it. */
function clauseAround(text: string, { start, end }: Span, sentence: Span) {
  const pronoun = text.slice(start, end);
  const before = text.slice(Math.max(sentence.start, start - 100), start).replace(CLAUSE_OPENER, "");
  const after = text.slice(end, Math.min(sentence.end, end + 100)).replace(/(?:[,;]|\.(?!\d)).*/s, "");
  return {
    before: pronoun === "which" ? "" : defuseText(before.split(/\s+/).slice(-5).join(" ")),
    pronoun: defuseText(pronoun),
    after: defuseText(after.split(/\s+/).slice(0, 8).join(" ")),
  };
}

/** Finds each pronoun's antecedent, in its own sentence or the two before. */
export const openTask: OpenTask = (_index, { fallback = true }) => {
  const system = readPrompt("coreference-instructions");
  const prompts = fallback ? ["question", "fallback"] : ["question"];
  return {
    hasRules: false,
    encoding: antecedentEncoding,
    async read({ note: { text }, sentences }, { ask, targets = findPronouns(text) }) {
      const answers = targets.map(({ start, end }) => {
        const target = { start, end };
        const at = sentenceAt(sentences, start);
        const clause = clauseAround(text, target, sentences[at]);
        const questions = prompts.map(
          (prompt): Question<Finding> => ({
            system,
            examples: system,
            user: (passage) => readPrompt(`coreference-${prompt}`, { text: passage, ...clause }),
            maxReplyTokens: 80,
            resolve(reply, grounder) {
              const span = resolveAntecedent(reply, target, grounder);
              // Some pronouns stand for nothing, so the last question may leave the answer unknown.
              if (!span && prompt !== prompts.at(-1)) return undefined;
              const value = span ? text.slice(span.start, span.end) : null;
              return { value, spans: span ? [span] : [], target, fields: { prompt }, source: "model" };
            },
          }),
        );
        const before = Math.min(start - sentences[Math.max(0, at - SENTENCES_BEFORE)].start, MOST_CHARACTERS_BEFORE);
        return ask?.around(target, { before, after: 0 }, ...questions);
      });
      return (await Promise.all(answers)).filter((row) => row !== undefined);
    },
  };
};

import type { Question } from "../../engine/create-asker.js";
import type { OpenTask, Row } from "../../engine/task.js";
import { defuseText } from "../../models/defuse-text.js";
import { readPrompt } from "../../models/read-prompt.js";
import { sentenceAt } from "../../text/sentence-at.js";
import type { Span } from "../../text/span.js";
import { antecedentEncoding } from "./antecedent-encoding.js";
import { findPronouns } from "./find-pronouns.js";
import { resolveAntecedent } from "./resolve-antecedent.js";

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
          (prompt): Question<Row> => ({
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

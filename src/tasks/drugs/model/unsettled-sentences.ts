import type { TaggedNote } from "../../../mapper/mention.js";
import { mayMean } from "../../../mapper/senses-of.js";
import { isProblem } from "../../../ontology/concept.js";
import { WORD } from "../../../text/tokenize.js";
import type { Reading } from "../relation.js";

const SHORTEST_TELLING_WORD = 4;
/** Fewer are "Continue" or "He takes"; this many may be a problem that the vocabulary lacks. */
const WORDS_OF_PROSE = 2;

/**
 * The sentences that may hold a reason or a harm which the rules have not found: those with a drug and with a problem
 * or prose left unread, and their neighbours that name a problem. A bare medication list has none.
 */
export function unsettledSentences({ note, tokens, sentences, mentions }: TaggedNote, rules: Reading): number[] {
  const read = new Uint8Array(note.text.length);
  const drugStarts = new Set(rules.drugs.map(({ start }) => start));
  for (const { start, end } of [...rules.drugs, ...rules.relations.map(({ value }) => value)]) read.fill(1, start, end);

  const withProblem = new Set<number>();
  for (const mention of mentions) {
    const { negated, subject, start, sentence } = mention;
    if (mayMean(mention, isProblem) && !negated && subject === "patient" && !read[start]) withProblem.add(sentence);
  }

  const asked = new Set<number>();
  for (const [at, { section, headingSentence, bodyToken, lastToken }] of sentences.entries()) {
    let hasDrug = false;
    let unread = 0;
    for (let token = bodyToken; token <= lastToken; token++) {
      const start = tokens.starts[token];
      hasDrug ||= drugStarts.has(start);
      if (!read[start] && tokens.flags[token] & WORD && tokens.ends[token] - start >= SHORTEST_TELLING_WORD) unread++;
    }
    if (!hasDrug || section === "allergies") continue;
    const neighbours = [at - 1, at + 1].filter(
      (other) => unread > 0 && withProblem.has(other) && sentences[other].headingSentence === headingSentence,
    );
    if (withProblem.has(at) || unread >= WORDS_OF_PROSE || neighbours.length > 0) asked.add(at);
    for (const neighbour of neighbours) asked.add(neighbour);
  }
  return [...asked].sort((a, b) => a - b);
}

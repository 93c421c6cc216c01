import type { Concept } from "../../ontology/concept.js";
import { COLON, COMMA, PERIOD } from "../../text/marks.js";
import { findWord } from "../../text/phrase-table.js";
import { createMention, type Mention, type TaggedNote } from "../mention.js";
import { endsLine, findHeading } from "./find-heading.js";
import { LAYOUT_WORDS } from "./layout-words.js";
import { mark } from "./place.js";
import { readAnswer } from "./read-answer.js";

const SURGICAL = LAYOUT_WORDS.set("surgical");

/** "Past surgical history: none" as a denial of `surgery`, which its words do not name. */
export function findNoSurgery({ tokens, sentences }: TaggedNote, index: number, surgery: Concept): Mention | undefined {
  const { hashes } = tokens;
  const { section, headingSentence, firstToken, bodyToken } = sentences[index];
  if (section !== "surgical history" || headingSentence !== index) return undefined;
  const heading = findHeading(tokens, firstToken);
  // "Cardiac surgical history: none" denies only one kind.
  if (!heading || heading.keyword || hashes[heading.lastToken] !== COLON) return undefined;
  if (findWord(tokens, SURGICAL, firstToken, heading.lastToken) < 0) return undefined;
  const answer = readAnswer(tokens, hashes[bodyToken] === COMMA ? bodyToken + 1 : bodyToken);
  if (answer?.value !== "no") return undefined;
  if (hashes[answer.lastToken + 1] !== PERIOD && !endsLine(tokens, answer.lastToken + 1)) return undefined;
  const mention = createMention(tokens, firstToken, heading.lastToken - 1, index, surgery);
  mark(tokens, mention, "negated", answer);
  return mention;
}

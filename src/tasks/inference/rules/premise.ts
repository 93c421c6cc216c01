import type { Note } from "../../../input/note.js";
import type { Mention, TaggedNote } from "../../../mapper/mention.js";
import { anchorOf, findDates } from "../../../mapper/values/find-dates.js";
import { readValue, type WrittenValue } from "../../../mapper/values/read-value.js";
import type { Concept } from "../../../ontology/concept.js";
import { labOf } from "../../../ontology/labs.js";
import type { DayRange } from "../../../text/day.js";
import { lex, type Reading } from "../../../text/lex.js";
import { loadPhraseTable, loadWordLists } from "../../../text/load-phrase-table.js";
import type { Span } from "../../../text/span.js";
import { type Interval, liesIn } from "../../screening/interval.js";
import type { InferenceLabel } from "../pair.js";

export const INFERENCE_CUES = loadWordLists("inference-cues.tsv");

/** A run of tokens with one role: "test", "event", "value", "date", "other", or one of inference-words.tsv. */
export interface Piece extends Span {
  role: string;
  mention?: Mention;
  concept?: Concept;
  value?: WrittenValue;
  date?: DayRange;
}

/** In a claim about a value, "potassium" is the test and not the drug. */
const conceptOf = ({ concept, candidates }: Mention) => concept ?? candidates?.find(labOf);

/** Gives a reader of a text's pieces, without its filler words. */
export function createPieceReader(): (tagged: TaggedNote) => Piece[] {
  const words = loadPhraseTable("inference-words.tsv", ({ role }) => role);
  return ({ note, tokens, sentences, mentions }) => {
    const named = new Map(mentions.toReversed().flatMap((each) => (each.nested ? [] : [[each.firstToken, each]])));
    const anchor = anchorOf(note);
    return sentences.flatMap((sentence) => {
      const dates = findDates(tokens, sentence, anchor);
      const limit = sentence.lastToken + 1;
      const pieces = lex<Reading & Omit<Piece, keyof Span>>(tokens, sentence, (at) => {
        const [mention, date] = [named.get(at), dates.find(({ firstToken }) => firstToken === at)];
        const value = readValue(tokens, at, limit, { expected: "claim" });
        const word = words.longestAt(tokens, at, limit);
        const concept = mention && conceptOf(mention);
        return [
          concept && { role: labOf(concept) ? "test" : "event", mention, concept, lastToken: mention.lastToken },
          date && { role: "date", date, lastToken: date.lastToken },
          value && { role: "value", value, lastToken: value.lastToken },
          word && { role: word.values[0], lastToken: word.lastToken },
          { role: "other", lastToken: at },
        ];
      });
      return pieces.filter(({ role }) => role !== "filler");
    });
  };
}

export type IsEvent = (piece?: Piece) => boolean;

/** A premise, which is read only for a hypothesis that the rules understand. */
export interface Premise {
  note: Note;
  tagged(): TaggedNote;
  pieces(): Piece[];
  /** Whether a mention is the patient's, and of a concept with these codes or of a kind of it. */
  isKindOf(mention: Mention, codes: readonly string[]): boolean;
  /** Tells the pieces of the premise in which an event of the hypothesis happens. */
  isEvent(claimed: Piece): IsEvent;
}

/** What one part of a premise says of a claim. Without a label, it bears on the claim but does not settle it. */
export interface Judgement {
  label?: InferenceLabel;
  spans: Span[];
}

export const labelOf = (isTrue: boolean): InferenceLabel => (isTrue ? "entailment" : "contradiction");

export const isOwn = ({ subject, hypothetical, uncertain, inexact }: Mention): boolean =>
  subject === "patient" && !hypothetical && !uncertain && !inexact;

/** A claim of one exact number is never contradicted, since it may be rounded or a minimum. */
export function compareIntervals(value: Interval, claimed: Interval): InferenceLabel | undefined {
  const answer = liesIn(value, claimed);
  if (answer !== "met" && claimed.low === claimed.high) return undefined;
  return answer === "unknown" ? "neutral" : labelOf(answer === "met");
}

import type { Mention, TaggedNote } from "../../../mapper/mention.js";
import { anchorOf, findDates } from "../../../mapper/values/find-dates.js";
import { readValue, type WrittenValue } from "../../../mapper/values/read-value.js";
import type { Concept } from "../../../ontology/concept.js";
import { labOf } from "../../../ontology/labs.js";
import { expandChoices } from "../../../platform/expand-choices.js";
import { packagePath } from "../../../platform/package.js";
import { readDataTable, splitCell } from "../../../platform/tables/read-data-table.js";
import type { DayRange } from "../../../text/day.js";
import { PhraseTable } from "../../../text/phrase-table.js";
import type { Span } from "../../../text/span.js";

/** A run of tokens with one meaning: "test", "event", "value", "date", "other", or one of inference-words.tsv. */
export interface Piece extends Span {
  meaning: string;
  mention?: Mention;
  concept?: Concept;
  value?: WrittenValue;
  date?: DayRange;
}

/** In a claim about a value, "potassium" is the test and not the drug. */
const conceptOf = ({ concept, candidates }: Mention) => concept ?? candidates?.find(labOf);

/** Gives a reader of a text's pieces, without its filler words. */
export function createPieceReader(): (tagged: TaggedNote) => Piece[] {
  const words = new PhraseTable<string>();
  for (const row of readDataTable<"meaning" | "phrases">(packagePath("ontology", "rules", "inference-words.tsv"))) {
    for (const phrase of splitCell(row.phrases).flatMap(expandChoices)) words.add(phrase, row.meaning);
  }
  return ({ note, tokens, sentences, mentions }) => {
    const named = new Map(mentions.toReversed().flatMap((each) => (each.nested ? [] : [[each.firstToken, each]])));
    const anchor = anchorOf(note);
    return sentences.flatMap((sentence) => {
      const dates = findDates(tokens, sentence, anchor);
      const limit = sentence.lastToken + 1;
      const pieces: Piece[] = [];
      for (let at = sentence.firstToken; at < limit; at++) {
        const [mention, date] = [named.get(at), dates.find(({ firstToken }) => firstToken === at)];
        const [value, word] = [readValue(tokens, at, limit), words.longestAt(tokens, at, limit)];
        const concept = mention && conceptOf(mention);
        const readings = [
          concept && { meaning: labOf(concept) ? "test" : "event", mention, concept, lastToken: mention.lastToken },
          date && { meaning: "date", date, lastToken: date.lastToken },
          value && { meaning: "value", value, lastToken: value.lastToken },
          word && { meaning: word.values[0], lastToken: word.lastToken },
          { meaning: "other", lastToken: at },
        ].filter((reading) => reading !== undefined);
        const { lastToken, ...longest } = readings.reduce((a, b) => (b.lastToken > a.lastToken ? b : a));
        if (longest.meaning !== "filler")
          pieces.push({ ...longest, start: tokens.starts[at], end: tokens.ends[lastToken] });
        at = lastToken;
      }
      return pieces;
    });
  };
}

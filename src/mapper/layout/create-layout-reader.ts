// What a note's layout says of its mentions, once the cues of their sentences have had their say.

import { type Group, isProblem, starterId } from "../../ontology/concept.js";
import type { Ontology } from "../../ontology/ontology.js";
import { COMMA } from "../../text/marks.js";
import { covers } from "../../text/tokenize.js";
import { groupOf } from "../context/load-cue-rules.js";
import type { Mention, TaggedNote } from "../mention.js";
import { applyAllergy } from "./allergies.js";
import { applyBox, findBoxes } from "./boxes.js";
import { readRow } from "./columns.js";
import { applyAnswer, applyField } from "./fields.js";
import { findNoSurgery } from "./find-no-surgery.js";
import { createHabitReader } from "./habits.js";
import { findLists, type List } from "./lists.js";
import { isInTerm, mark, type Place, unmark } from "./place.js";
import { applyRow, keepCuesInPlace } from "./rows.js";

export interface Layout {
  /** Settles some `mentions` of a sentence, whose `terms` are the lexicon's. Sentences are taken in order. */
  apply(sentence: number, terms: readonly Mention[], mentions: readonly Mention[]): void;
  /** What a sentence tells of with no term: smoking by its amount, or surgery by its heading. */
  findImplied(sentence: number, terms: readonly Mention[]): Mention | undefined;
}

const FITS: Record<string, (group: Group) => boolean> = {
  stopped: (group) => group === "drug",
  resolved: (group) => isProblem({ group }),
  planned: (group) => group === "procedure" || group === "drug",
  named: (group) => isProblem({ group }) || group === "organism",
};

/** "Chest pain and dyspnea, troponins all negative" denies neither symptom. */
function meaningOf(place: Place, list: List): List["says"] | undefined {
  const { says, closing, lastToken } = list;
  if (!closing) return says;
  const hasTest = place.terms.some(
    (term) => covers(list, term.firstToken) && ["lab", "procedure"].includes(groupOf(term)),
  );
  const last = place.tokens.hashes[lastToken] === COMMA ? lastToken - 1 : lastToken;
  if (!hasTest && (closing.isSetOff || isInTerm(place, last))) return says;
  return closing.isAsked ? "uncertain" : undefined;
}

/** `answer` is what the item has of its own. It counts for more than its list, but a box only picks from the list. */
function applyList(place: Place, mention: Mention, list: List, answer?: "box" | "field"): void {
  const { tokens } = place;
  const { cue } = list;
  const says = meaningOf(place, list);
  const group = groupOf(mention);
  if (typeof says !== "string" || says === "flagged" || group === "lab" || FITS[says]?.(group) === false) return;
  const effect = says === "named" ? "hypothetical" : says;
  if ((effect === "hypothetical" || effect === "uncertain") && (answer || mention.negated)) return;
  if (effect === "negated" && answer === "field") return;
  if (effect !== "family" || mention.subject === "patient") mark(tokens, mention, effect, cue);
}

export function createLayoutReader(ontology: Ontology): (tagged: TaggedNote) => Layout {
  const habits = createHabitReader(ontology);
  const surgery = ontology.conceptById(starterId("surgical procedure"));

  return (tagged) => {
    const { tokens, sentences } = tagged;
    let lists: Map<number, List> | undefined;

    function apply(index: number, terms: readonly Mention[], mentions: readonly Mention[]): void {
      if (mentions.length === 0) return;
      const place: Place = { tokens, sentences, index, sentence: sentences[index], terms };
      lists ??= findLists(tokens, sentences);
      const list = lists.get(index);
      const boxes = findBoxes(place);
      const answer = list && typeof list.says !== "string" && readRow(tokens, place.sentence, list.says);
      for (const mention of mentions) {
        if (mention.negated || mention.uncertain) keepCuesInPlace(place, mention);
        if (list && answer) {
          if (answer.value !== "open" || !applyField(place, mention)) applyAnswer(place, mention, list, answer);
          continue;
        }
        if (list?.says === "flagged") {
          if (mention.cues?.some(({ attribute, start }) => attribute === "negated" && start >= mention.end))
            unmark(mention, "negated");
          continue;
        }
        const isTicked = boxes !== undefined && applyBox(place, mention, boxes);
        const isAnswered = isTicked || applyField(place, mention);
        if (list && covers(list, mention.firstToken))
          applyList(place, mention, list, isTicked ? "box" : isAnswered ? "field" : undefined);
        if (!isAnswered) applyRow(place, mention);
        applyAllergy(place, mention);
        habits.apply(tagged, place, mention);
      }
    }

    return {
      apply,
      findImplied: (index, terms) =>
        habits.findAmount(tagged, index, terms) ?? (surgery && findNoSurgery(tagged, index, surgery)),
    };
  };
}

// What a note's layout says of its mentions, once the cues of their sentences have had their say.

import type { Ontology } from "../../ontology/ontology.js";
import { covers } from "../../text/tokenize.js";
import { groupOf } from "../context/load-cue-rules.js";
import type { Mention, TaggedNote } from "../mention.js";
import { applyBox, findBoxes } from "./boxes.js";
import { readRow } from "./columns.js";
import { applyAnswer, applyField } from "./fields.js";
import { createHabitReader } from "./habits.js";
import { findLists, type List } from "./lists.js";
import { mark, type Place } from "./place.js";
import { applyRow, keepCuesInPlace } from "./rows.js";

export interface Layout {
  /** Settles some `mentions` of a sentence, whose `terms` are the lexicon's. Sentences are taken in order. */
  apply(sentence: number, terms: readonly Mention[], mentions: readonly Mention[]): void;
  /** Smoking that only an amount tells of. */
  findSmoking(sentence: number, terms: readonly Mention[]): Mention | undefined;
}

function applyList({ tokens }: Place, mention: Mention, { says, cue }: List, isAnswered: boolean): void {
  const group = groupOf(mention);
  if (typeof says !== "string" || group === "lab") return;
  if (says === "stopped" ? group !== "drug" : says === "resolved" && group === "drug") return;
  // An item's own answer counts for more than an instruction or a doubt.
  if ((says === "hypothetical" || says === "uncertain") && (isAnswered || mention.negated)) return;
  if (says !== "family" || mention.subject === "patient") mark(tokens, mention, says, cue);
}

export function createLayoutReader(ontology: Ontology): (tagged: TaggedNote) => Layout {
  const habits = createHabitReader(ontology);

  return (tagged) => {
    const { tokens, sentences } = tagged;
    let lists: Map<number, List> | undefined;

    function apply(index: number, terms: readonly Mention[], mentions: readonly Mention[]): void {
      const place: Place = { tokens, sentences, index, sentence: sentences[index], terms };
      lists ??= findLists(tokens, sentences);
      const list = lists.get(index);
      const boxes = findBoxes(place);
      for (const mention of mentions) {
        if (mention.cues) keepCuesInPlace(place, mention);
        if (list && typeof list.says !== "string") {
          const answer = readRow(tokens, place.sentence, list.says);
          if (answer.value !== "open" || !applyField(place, mention)) applyAnswer(place, mention, list, answer);
          continue;
        }
        const isAnswered = (boxes && applyBox(place, mention, boxes)) || applyField(place, mention);
        if (list && covers(list, mention.firstToken)) applyList(place, mention, list, isAnswered);
        if (!isAnswered) applyRow(place, mention);
        habits.apply(tagged, place, mention);
      }
    }

    return { apply, findSmoking: (index, terms) => habits.findAmount(tagged, index, terms) };
  };
}

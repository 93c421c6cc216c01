import type { Passage } from "../../../engine/prompting/passage.js";
import { createGrounder } from "../../../models/asking/create-grounder.js";
import type { GroundedSpan } from "../../../models/asking/find-quote.js";
import { overlaps } from "../../../text/overlaps.js";
import type { Span } from "../../../text/span.js";
import type { Reading, Relation } from "../relation.js";
import type { AnsweredDrug } from "./answer.js";

// In characters of distance: what makes one place of a repeated quote less likely than another.
const FOR_EACH_SENTENCE_APART = 1000;
const DRUG_TAKEN_BEFORE = 200;
const FOR_EACH_DRUG_BETWEEN = 100;
const VALUE_BEFORE_DRUG = 40;
const VALUE_TAKEN_BEFORE = 20;

/** Ties the model's drugs and facts to the note. Of a repeated quote, the place that fits its partner is taken. */
export function groundAnswer(answer: readonly AnsweredDrug[], passage: Passage, examples: string): Reading {
  const { places, ground, dropped } = createGrounder(passage.tagged.note.text, passage.stretches, examples);
  const drugStarts = [...new Set(answer.flatMap(({ drug }) => places(drug).map(({ start }) => start)))];
  const sentenceOf = ({ start }: Span) => passage.pieces.findLast((piece) => piece.start <= start)?.sentence ?? 0;

  function distance(drug: Span, value: Span): number {
    // The "3" of "Tylenol 3" is a poor place for a dosage.
    if (overlaps(drug, value)) return FOR_EACH_SENTENCE_APART / 2;
    const [first, second] = value.start < drug.start ? [value, drug] : [drug, value];
    const gap = second.start - first.end;
    return (
      gap +
      (first === value && gap > 1 ? VALUE_BEFORE_DRUG : 0) +
      drugStarts.filter((start) => start >= first.end && start < second.start).length * FOR_EACH_DRUG_BETWEEN +
      Math.abs(sentenceOf(drug) - sentenceOf(value)) * FOR_EACH_SENTENCE_APART
    );
  }

  const drugs: GroundedSpan[] = [];
  const relations: Relation[] = [];
  for (const { drug: name, facts } of answer) {
    const stated = facts.map(({ text }) => places(text)).filter((values) => values.length > 0);
    const fit = (place: Span) =>
      stated.reduce((sum, values) => sum + Math.min(...values.map((value) => distance(place, value))), 0);
    const named = ground(name, fit, DRUG_TAKEN_BEFORE);
    if (!named) continue;
    drugs.push(named);
    for (const { type, text } of facts) {
      const value = ground(text, (place) => distance(named, place), VALUE_TAKEN_BEFORE);
      if (!value) continue;
      // A model may pool the facts of several mentions under one.
      const beside = (place: Span) => sentenceOf(place) === sentenceOf(value);
      const drug = beside(named) ? named : (places(name).find(beside) ?? named);
      // A drug is not its own reason or effect.
      if (value.start === drug.start && value.end === drug.end) continue;
      relations.push({ type, drug, value, decidedBy: "model" });
      drugs.push(drug);
    }
  }
  return { drugs, relations, dropped };
}

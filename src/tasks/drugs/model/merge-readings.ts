import { addDropped, noneDropped } from "../../../models/asking/dropped.js";
import { byStart } from "../../../text/by-start.js";
import { overlaps } from "../../../text/overlaps.js";
import type { GradedSpan, Reading, Relation } from "../relation.js";

/**
 * One reading from several, in the note's order. Spans that overlap are one drug, and a drug's values that overlap are
 * one relation: the earlier reading's stands.
 */
export function mergeReadings(readings: readonly Reading[]): Reading {
  const drugAt = new Map<number, GradedSpan>();
  const relationsOf = new Map<GradedSpan, Relation[]>();

  function canonical(drug: GradedSpan): GradedSpan {
    for (let at = drug.start; at < drug.end; at++) {
      const known = drugAt.get(at);
      if (known) return known;
    }
    for (let at = drug.start; at < drug.end; at++) drugAt.set(at, drug);
    relationsOf.set(drug, []);
    return drug;
  }

  const dropped = noneDropped();
  for (const reading of readings) {
    for (const drug of reading.drugs) canonical(drug);
    for (const relation of reading.relations) {
      const drug = canonical(relation.drug);
      const kept = relationsOf.get(drug) ?? [];
      const repeats = ({ type, value, decidedBy }: Relation) =>
        overlaps(value, relation.value) && (type === relation.type || decidedBy !== relation.decidedBy);
      if (!kept.some(repeats)) kept.push({ ...relation, drug });
    }
    addDropped(dropped, reading.dropped);
  }
  const drugs = [...relationsOf.keys()].sort(byStart);
  const relations = drugs.flatMap((drug) => relationsOf.get(drug)?.sort((a, b) => a.value.start - b.value.start) ?? []);
  const { failure } = readings.find((reading) => reading.failure) ?? {};
  return { drugs, relations, dropped, ...(failure && { failure }) };
}

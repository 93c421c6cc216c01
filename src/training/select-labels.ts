import type { Encoding, Lesson, Row } from "../engine/task.js";
import { type EmbeddingModel, embedUnitVectors } from "../models/embedding/embedding-model.js";
import { groupBy, sum } from "../platform/collections.js";
import type { TrainingOptions } from "./training-options.js";

const MOST_NEIGHBOURS = 20;

function distance(a: Float32Array, b: Float32Array): number {
  let squares = 0;
  for (let at = 0; at < a.length; at++) squares += (a[at] - b[at]) ** 2;
  return Math.sqrt(squares);
}

/**
 * For each item, by how many standard deviations its nearest neighbours disagree with its label more than chance would
 * have them. Low is clean. An item with which no neighbour disagrees has minus infinity.
 */
export function cutStatistic(items: readonly { vector: Float32Array; label: string }[]): number[] {
  const byLabel = groupBy(items, ({ label }) => label);
  // In a small group, twenty neighbours would be everyone.
  const count = Math.min(MOST_NEIGHBOURS, Math.ceil(Math.sqrt(items.length)));
  return items.map((item) => {
    const neighbours = items
      .filter((other) => other !== item)
      .map(({ vector, label }) => ({ weight: 1 / (1 + distance(item.vector, vector)), label }))
      .sort((a, b) => b.weight - a.weight)
      .slice(0, count);
    const weights = neighbours.map(({ weight }) => weight);
    const cut = sum(neighbours.map(({ weight, label }) => (label === item.label ? 0 : weight)));
    if (cut === 0) return Number.NEGATIVE_INFINITY;
    const share = (byLabel.get(item.label)?.length ?? 0) / items.length;
    const variance = share * (1 - share) * sum(weights.map((weight) => weight ** 2));
    return (cut - (1 - share) * sum(weights)) / Math.sqrt(variance);
  });
}

export interface Selection {
  /** The teacher's rows. */
  labels: number;
  /** Those that gave no answer. */
  ungrounded: number;
  /** Those that the cut statistic dropped. */
  cut: number;
}

const CHARACTERS_BESIDE = 100;
/** Neighbours are sought within blocks of about this many labels, so that time grows only with their number. */
const BLOCK = 2000;

/** The words around what a row is about, or else the start of its note. */
function contextOf({ spans: [first], target = first }: Row, text: string): string {
  const { start = 0, end = 10 * CHARACTERS_BESIDE } = target ?? {};
  const [from, to] = [Math.min(start, first?.start ?? start), Math.max(end, first?.end ?? end)];
  return text.slice(Math.max(0, from - CHARACTERS_BESIDE), to + CHARACTERS_BESIDE);
}

/** Marks as doubtful the rows that have no answer, and all but the cleanest `keep` of the rest. */
export async function selectLabels(
  lessons: readonly Lesson[],
  encoding: Encoding,
  { keep, embedder, signal, onStep }: { keep: number; embedder: EmbeddingModel } & Omit<TrainingOptions, "out">,
): Promise<{ lessons: Lesson[]; selection: Selection }> {
  const claims = lessons.flatMap(({ rows, tagged: { note } }) =>
    rows.flatMap((row) => {
      const { group, label } = encoding.claimOf(row, note.text);
      return row.value === null || label === null ? [] : { row, text: note.text, group, label };
    }),
  );
  const scored: { row: Row; score: number }[] = [];
  for (const group of keep < 1 ? groupBy(claims, (claim) => claim.group).values() : []) {
    if (group.every(({ label }) => label === group[0].label)) continue;
    const blocks = Math.ceil(group.length / BLOCK);
    for (let number = 0; number < blocks; number++) {
      onStep?.("Choosing labels", scored.length, claims.length);
      const block = group.filter((_, at) => at % blocks === number);
      const texts = block.map(({ row, text }) => contextOf(row, text));
      const vectors = await embedUnitVectors(embedder, texts, { purpose: "document", signal });
      const scores = cutStatistic(block.map(({ label }, at) => ({ label, vector: vectors[at] })));
      scored.push(...block.map(({ row }, at) => ({ row, score: scores[at] })));
    }
  }
  const worst = scored.filter(({ score }) => Number.isFinite(score)).sort((a, b) => b.score - a.score);
  const cut = worst.slice(0, Math.round((1 - keep) * claims.length));
  const kept = new Set(claims.map(({ row }) => row));
  for (const { row } of cut) kept.delete(row);
  const labels = lessons.flatMap(({ rows }) => rows).length;
  return {
    selection: { labels, ungrounded: labels - claims.length, cut: cut.length },
    lessons: lessons.map((lesson) => ({
      ...lesson,
      rows: lesson.rows.filter((row) => kept.has(row)),
      doubtful: lesson.rows.filter((row) => !kept.has(row)),
    })),
  };
}

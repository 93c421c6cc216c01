import type { Encoding, Lesson } from "../engine/encoding.js";
import type { Row } from "../engine/task.js";
import { embedUnitVectors } from "../models/embedding/embed-unit-vectors.js";
import type { EmbeddingModel } from "../models/embedding/embedding-model.js";
import { groupBy } from "../platform/group-by.js";
import { cutStatistic } from "./cut-statistic.js";
import type { TrainingOptions } from "./training-options.js";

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

import type { Encoding, Lesson, Row, Target } from "../engine/task.js";
import { precisionRecall } from "../evaluation/precision-recall.js";
import type { Note } from "../input/note.js";
import { readingOf } from "../tasks/drugs/relation-encoding.js";
import type { Annotations, Corpus } from "../tasks/drugs/scoring/corpus.js";
import { linkOf } from "../tasks/drugs/scoring/corpus.js";
import { scoreRelations } from "../tasks/drugs/scoring/score-relations.js";

/** Notes that an encoder never saw, and how its answers to them are scored. */
export interface Exam {
  description: string;
  notes: readonly Note[];
  targets?: ReadonlyMap<string, readonly Target[]>;
  /** Takes rows by note. The first score ranks the seeds. */
  score(rows: ReadonlyMap<string, Row[]>): Record<string, number>;
}

export function relationExam(corpus: Corpus): Exam {
  const annotate = (rows: Row[]): Annotations => ({
    entities: [],
    links: readingOf(rows).relations.map(({ type, value, drug }) => linkOf(type, value, drug)),
  });
  return {
    description: `${corpus.format}, micro scores of relations.`,
    notes: corpus.notes.map(({ note }) => note),
    score(rows) {
      const answers = new Map(Array.from(rows, ([id, own]) => [id, annotate(own)]));
      const { strict, lenient } = scoreRelations(corpus, answers).relations;
      const byType = Object.entries(strict.byType).map(([type, { f1 }]) => [`strict F1, ${type}`, f1]);
      return { "strict F1": strict.micro.f1, "lenient F1": lenient.micro.f1, ...Object.fromEntries(byType) };
    },
  };
}

/** Where there is no gold: how far the student says what its teacher said. */
export function agreementExam(lessons: readonly Lesson[], { keysOf }: Encoding): Exam {
  return {
    description: "Agreement with the teacher, which is not accuracy.",
    notes: lessons.map(({ tagged }) => tagged.note),
    targets: new Map(lessons.flatMap(({ tagged, targets }) => (targets ? [[tagged.note.id, targets]] : []))),
    score(rows) {
      const keysIn = (rowsOf: (lesson: Lesson) => readonly Row[]) =>
        new Set(
          lessons.flatMap((lesson) => {
            const { id } = lesson.tagged.note;
            const unanswered = new Set(lesson.rows.map(({ value, target }) => value === null && target?.start));
            return rowsOf(lesson)
              .filter(({ value, target }) => value !== null && !(target && unanswered.has(target.start)))
              .flatMap((row) => keysOf(row).map((key) => `${id} ${key}`));
          }),
        );
      const taught = keysIn((lesson) => lesson.rows);
      const said = keysIn(({ tagged }) => rows.get(tagged.note.id) ?? []);
      const truePositives = [...said].filter((key) => taught.has(key)).length;
      const [falsePositives, falseNegatives] = [said, taught].map(({ size }) => size - truePositives);
      return { "F1 with the teacher": precisionRecall({ truePositives, falsePositives, falseNegatives }).f1 };
    },
  };
}

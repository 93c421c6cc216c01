import { type NoteInput, openNotes } from "../engine/open-notes.js";
import type { Encoding, Lesson, TaskSettings } from "../engine/task.js";
import type { GoldContext } from "../evaluation/benchmark.js";
import { readCases } from "../evaluation/read-cases.js";
import { scoreCases } from "../evaluation/score-cases.js";
import type { Split } from "../evaluation/split.js";
import type { Index } from "../indexing/open-index.js";
import type { NoteOptions } from "../input/note-options.js";
import { groupBy } from "../platform/collections.js";
import { RefusedError } from "../platform/errors.js";
import { relationEncoding } from "../tasks/drugs/relation-encoding.js";
import { readCorpus } from "../tasks/drugs/scoring/read-corpus.js";
import { findTask } from "../tasks/find-task.js";
import { type Exam, relationExam } from "./exam.js";
import { rowsOfAnnotations } from "./rows-of-annotations.js";

export interface SubjectOptions extends TaskSettings, Pick<GoldContext, "notes"> {
  /** Mixes in the ADE corpus's sentences that hold no adverse effect. */
  negatives?: boolean;
}

/** A task, as training needs it. */
export interface Subject {
  task: string;
  encoding: Encoding;
  openInput(input: NoteInput, options: NoteOptions & TaskSettings): ReturnType<typeof openNotes>;
  /** A part of a gold set, both to learn from and to be scored on. */
  readGold(paths: readonly string[], split: Split, limit?: number): Promise<{ lessons: Lesson[]; exam: Exam }>;
}

function relationSubject({ mapper }: Index, { negatives }: SubjectOptions): Subject {
  return {
    task: "relations",
    encoding: relationEncoding,
    openInput: openNotes,
    async readGold([path, another], split, limit) {
      if (another)
        throw new RefusedError("Relations are learnt from one corpus. Name the folder that holds its files.");
      const corpus = await readCorpus(path, { split, limit, negatives });
      const lessons = corpus.notes.map(({ note, gold }) => ({
        tagged: mapper.tag(note),
        rows: rowsOfAnnotations(gold, corpus.typeNames),
      }));
      return { lessons, exam: relationExam(corpus) };
    },
  };
}

/** `name` is `relations`, a built-in task or a YAML file. */
export async function openSubject(name: string, index: Index, options: SubjectOptions): Promise<Subject> {
  if (name === "relations") return relationSubject(index, options);
  const found = await findTask(name);
  const { encoding } = await (await found.task()).openTask(index, options);
  const { benchmark } = await found.benchmark();
  return {
    task: found.name,
    encoding,
    openInput: (await found.input?.()) ?? openNotes,
    async readGold(paths, split, limit) {
      const { all, cases, notes, targets } = await readCases(benchmark, paths, { ...options, index, split, limit });
      const lessons = Array.from(groupBy(cases, ({ note }) => note.id).values(), (own) => ({
        tagged: index.mapper.tag(own[0].note),
        rows: own.flatMap(benchmark.rowsOf),
        targets: targets.get(own[0].note.id),
      }));
      const score: Exam["score"] = (rows) => {
        const { groups, scores } = scoreCases(benchmark, rows, { all, cases, index });
        // The rest count things, such as short forms.
        const shares = Object.entries(scores).filter(([, score]) => score <= 1);
        return { F1: groups[groups.length - 1].f1, ...Object.fromEntries(shares) };
      };
      return { lessons, exam: { description: benchmark.description, notes, targets, score } };
    },
  };
}

import { openNotes } from "../engine/open-notes.js";
import type { Exam, Subject, SubjectOptions } from "../evaluation/benchmark.js";
import { readCases, scoreCases } from "../evaluation/cases.js";
import type { Index } from "../indexing/open-index.js";
import { groupBy } from "../platform/collections.js";
import { LARGE_TASKS } from "../tasks/built-in-tasks.js";
import { findTask } from "../tasks/find-task.js";

/** `name` is `relations`, a built-in task or a YAML file. */
export async function openSubject(name: string, index: Index, options: SubjectOptions): Promise<Subject> {
  const own = await LARGE_TASKS.get(name)?.training?.();
  if (own) return own.openSubject(index, options);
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

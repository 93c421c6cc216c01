import type { Row } from "../engine/task.js";
import { overlaps } from "../text/overlaps.js";
import type { Answered, GoldCase } from "./benchmark.js";

export function answerCases(cases: readonly GoldCase[], byNote: ReadonlyMap<string, Row[]>): Answered<GoldCase>[] {
  return cases.map((gold) => {
    const { note, target } = gold;
    const rows = byNote.get(note.id) ?? [];
    return { gold, rows: target ? rows.filter((row) => row.target && overlaps(row.target, target)) : rows };
  });
}

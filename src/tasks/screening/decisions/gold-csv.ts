import { existsSync, statSync } from "node:fs";
import { readText } from "../../../platform/files/read-text.js";
import { csvParser } from "../../../platform/tables/find-header.js";
import { csvRows } from "../../../platform/tables/format-csv.js";
import type { Decision } from "../ranking/decision.js";
import type { Standing } from "../ranking/standing.js";

const COLUMNS = ["patient", "criterion", "label", "action", "reviewer", "decided", "protocol_hash"];

/** The decisions as labels for `evaluate screening`. One whose evidence has changed is no label of today's record. */
export function goldCsv(cohort: readonly Standing[]): string {
  const rows = cohort
    .flatMap(({ decisions }) => decisions)
    .filter(({ isStale }) => !isStale)
    .map((each) => [each.patient, each.criterion, each.verdict, each.action, each.by, each.at, each.protocolHash]);
  return csvRows([COLUMNS, ...rows]);
}

/** Whether writing to `path` loses nothing: it is new, empty, or an export whose every label is one of these decisions. */
export function isReplaceableGold(path: string, decisions: readonly Decision[]): boolean {
  if (!existsSync(path) || statSync(path).size === 0) return true;
  // A criterion's id may have changed since, and a cell that could start a formula is behind an apostrophe.
  const keyOf = (cells: (string | null)[]) => JSON.stringify(cells.map((cell) => cell?.replace(/^'/, "")));
  const logged = new Set(
    decisions.map(({ patient, verdict, action, by, at }) => keyOf([patient, verdict, action, by, at])),
  );
  try {
    const [header, ...rows] = csvParser()(readText(path));
    return (
      header.join() === COLUMNS.join() &&
      rows.every(([patient, , ...rest]) => logged.has(keyOf([patient, ...rest.slice(0, 4)])))
    );
  } catch {
    return false;
  }
}

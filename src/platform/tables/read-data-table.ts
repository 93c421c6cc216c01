import { readFileSync } from "node:fs";

/** Reads one of the tab-separated tables that ship with Chartsift. Cells left off a row's end are empty. */
export function readDataTable<Column extends string>(path: string): Record<Column, string>[] {
  // These tables have no quoting, and a CSV parser would take a sixth of the start-up time over their short rows.
  const [header = [], ...rows] = readFileSync(path, "utf8")
    .replace(/^\ufeff/, "")
    .split(/\r\n?|\n/)
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map((line) => line.split("\t"));
  return rows.map((row) => {
    const cells: Record<string, string> = {};
    for (let at = 0; at < header.length; at++) cells[header[at]] = row[at]?.trim() ?? "";
    return cells;
  });
}

/** The entries of a cell that holds a list. */
export function splitCell(cell: string): string[] {
  return cell
    .split("|")
    .map((entry) => entry.trim())
    .filter(Boolean);
}

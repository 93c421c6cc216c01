import { stringify } from "csv-stringify/sync";

type Cell = string | number | undefined;

/** Each column's name, and how to get its cell. */
export type Columns<Item> = Record<string, (item: Item) => Cell>;

/** Most cells need no quoting, and the library would spend a tenth of an extraction's time finding that out. */
const PLAIN = /^(?:\w[\w .:/%()+-]*)?$/;

function formatCell(cell: Cell): Cell {
  if (typeof cell !== "string" || PLAIN.test(cell)) return cell;
  return stringify([[cell]], { escape_formulas: true, quoted_match: /[;\t]/, eof: false });
}

/** Lines of CSV in which no cell can start a spreadsheet formula, also where the separator is a semicolon. */
export function csvRows(rows: Cell[][]): string {
  return rows.map((row) => `${row.map(formatCell).join(",")}\n`).join("");
}

export function csvRow(cells: Cell[]): string {
  return csvRows([cells]);
}

export function csvRowsOf<Item>(items: readonly Item[], columns: Columns<Item>): string {
  const cells = Object.values(columns);
  return csvRows(items.map((item) => cells.map((cellOf) => cellOf(item))));
}

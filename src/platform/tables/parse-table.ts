import type { CsvError } from "csv-parse";
import { UnreadableError } from "../errors.js";
import { CSV_OPTIONS, CsvRows, unparsedReason } from "./csv-rows.js";
import { csvParser, findHeader, HEAD_BYTES } from "./find-header.js";
import { type TableOptions, type TableRow, toTableRow } from "./table-row.js";

// A spreadsheet's "#N/A" or "#REF!" is a lost value, and no comment.
const COMMENT = /^#(?!N\/A$|[A-Z/0]+[!?]$)/;

/** `readTable` for the text of a small delimited table, where the caller cannot wait. Rows that start with `#` are comments. */
export function parseTable<Column extends string>(
  text: string,
  path: string,
  options: TableOptions<Column>,
): TableRow<Column>[] {
  const bytes = Buffer.from(text);
  const header = findHeader(path, bytes.subarray(0, HEAD_BYTES), options);
  const rows = new CsvRows(header);
  const table: TableRow<Column>[] = [];
  let start = 0;
  const body = bytes.subarray(header.end);
  const take = (cells: string[], { bytes: end }: { bytes: number }) => {
    for (const raw of rows.next(cells, body.subarray(start, end))) {
      const row = COMMENT.test(raw.cells[0]) ? undefined : toTableRow(raw, path, options);
      if (row) table.push(row);
    }
    start = end;
    return undefined;
  };
  try {
    csvParser()(body, { ...CSV_OPTIONS, delimiter: header.delimiter, ltrim: true, on_record: take });
  } catch (error) {
    throw error instanceof UnreadableError
      ? error
      : new UnreadableError(path, unparsedReason(error as CsvError), rows.line);
  }
  return table;
}

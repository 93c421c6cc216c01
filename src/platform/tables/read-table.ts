import { UnreadableError } from "../errors.js";
import type { Header, HeaderOptions } from "./find-header.js";
import { type TableOptions, type TableRow, toTableRow } from "./table-row.js";

export const isWorkbook = (path: string): boolean => /\.xls[xm]$/i.test(path);

export const isParquet = (path: string): boolean => /\.(parquet|pq)$/i.test(path);

async function readerFor(path: string) {
  if (/\.(xlsb?|ods|numbers)$/i.test(path))
    throw new UnreadableError(path, "this kind of spreadsheet is not read; save it as xlsx or CSV");
  if (isWorkbook(path)) return (await import("./read-workbook.js")).readWorkbook;
  if (isParquet(path)) return (await import("./read-parquet.js")).readParquet;
  return (await import("./read-delimited.js")).readDelimited;
}

/** Streams a user's table, whether delimited text, xlsx or Parquet, leaving out title rows and rows that hold no data. */
export async function* readTable<Column extends string>(
  path: string,
  options: TableOptions<Column>,
): AsyncGenerator<TableRow<Column>> {
  for await (const raw of (await readerFor(path))(path, options)) {
    const row = toTableRow(raw, path, options);
    if (row) yield row;
  }
}

/** The header of a table, or of each of its sheets, that has the required columns. None if it cannot be read. */
export async function readHeaders<Column extends string>(
  path: string,
  options: HeaderOptions<Column>,
): Promise<Header<Column>[]> {
  const headers: Header<Column>[] = [];
  const takeHeaderOnly = (header: Header<Column>) => {
    headers.push(header);
    return false;
  };
  try {
    await readTable(path, { ...options, accepts: takeHeaderOnly }).next();
  } catch (error) {
    if (!(error instanceof UnreadableError)) throw error;
  }
  return headers;
}

import { CsvError } from "csv-parse";
import { UnreadableError } from "../../platform/errors.js";
import { unparsedReason } from "../../platform/tables/csv-rows.js";
import { plainName } from "../../platform/tables/match-columns.js";
import { parseRecords } from "../../platform/tables/parse-records.js";
import { cutShort, type ReleaseFile, readHead } from "./release-file.js";
import type { Row } from "./row.js";
import { scanRows } from "./scan-rows.js";

/**
 * Scans a publisher's table by its header. Bare tabs mean no quoting, as Athena writes; anything else is CSV.
 * `readerFor` is given a way to find columns, and returns what to do with each row.
 */
export async function scanNamedRows(
  file: ReleaseFile,
  readerFor: (column: (name: string) => number, has: (name: string) => boolean) => (row: Row) => void,
): Promise<void> {
  const [header] = (await readHead(file)).split(/\r?\n/);
  const delimiter = /[\t,;|]/.exec(header)?.[0] ?? ",";
  const names = header.split(delimiter).map(plainName);
  const has = (name: string) => names.includes(plainName(name));
  const onRow = readerFor((name) => {
    if (!has(name)) throw new UnreadableError(file.path, `it has no ${name} column`);
    return names.indexOf(plainName(name));
  }, has);
  const isBare = delimiter === "\t" && !header.includes('"');
  await scanRows(isBare ? file : { ...file, read: () => unquote(file, delimiter) }, { delimiter: "\t" }, onRow);
}

async function* unquote(file: ReleaseFile, delimiter: string): AsyncGenerator<Buffer> {
  const lineOf = (cells: string[]) => `${cells.map((cell) => cell.replace(/[\t\r\n]+/g, " ")).join("\t")}\n`;
  try {
    for await (const records of parseRecords(Buffer.alloc(0), file.read(), delimiter))
      yield Buffer.from(records.map(({ cells }) => lineOf(cells)).join(""));
  } catch (error) {
    throw error instanceof CsvError ? cutShort(file, unparsedReason(error)) : error;
  }
}

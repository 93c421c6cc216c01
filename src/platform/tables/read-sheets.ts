import { type Entry, openPromise } from "yauzl";
import { sum } from "../collections.js";
import { createXmlParser } from "../create-xml-parser.js";
import { asUnreadable, UnreadableError } from "../errors.js";
import { trackPosition, zipEntries } from "../files/open-bytes.js";
import { decodeStream } from "../files/read-text.js";
import { LIMITS, over } from "../limits.js";

export interface PartReader {
  open?(name: string, attributes: Record<string, string | undefined>): void;
  /** `text` is what came since the last tag opened. */
  close?(name: string, text: string): void;
}

type Workbook = Awaited<ReturnType<typeof openWorkbook>>;

const TOO_LARGE_WORKBOOK = `unpacked, it is ${over(LIMITS.workbook)}; save it as CSV`;

const NOT_XLSX = "it is not an xlsx workbook, or is damaged, cut short or protected by a password";

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

async function openWorkbook(path: string) {
  // The libraries' messages may quote a cell.
  const named = (error: unknown) => {
    const known = (error as NodeJS.ErrnoException).syscall ? asUnreadable(error, path) : error;
    // A line of a part's XML would be taken for a row's number.
    return new UnreadableError(path, known instanceof UnreadableError ? known.reason : NOT_XLSX);
  };
  const zip = await openPromise(path, { autoClose: false }).catch((error) => Promise.reject(named(error)));
  const entries = new Map<string, Entry>();
  try {
    // yauzl stops an entry that inflates past the size which it declares.
    for (const entry of await zipEntries(zip, path)) entries.set(entry.fileName.toLowerCase(), entry);
    const size = sum(Array.from(entries.values(), ({ uncompressedSize }) => uncompressedSize));
    if (size > LIMITS.workbook.most) throw new UnreadableError(path, TOO_LARGE_WORKBOOK);
  } catch (error) {
    zip.close();
    throw named(error);
  }

  /** Reads an XML part of the archive, pausing after each chunk. A part that is not there reads as empty. */
  async function* scan(part: string, reader: PartReader): AsyncGenerator<void> {
    const entry = entries.get(part.toLowerCase());
    if (!entry) return;
    const parser = createXmlParser(
      path,
      {
        open: (name, attributes) => reader.open?.(localName(name), attributes),
        close: (name, text) => reader.close?.(localName(name), text),
      },
      NOT_XLSX,
    );
    let unzipped = 0;
    const untrack = trackPosition(path, () => (zip.fileSize * unzipped) / entry.uncompressedSize);
    try {
      const bytes = await zip.openReadStreamPromise(entry);
      for await (const text of decodeStream(bytes, "throw")) {
        unzipped += text.length;
        parser.write(text);
        yield;
      }
      parser.close();
    } catch (error) {
      throw named(error);
    } finally {
      untrack();
    }
  }
  return { scan, close: () => zip.close() };
}

const BUILT_IN_DATE = /^(?:1[4-7]|22|2[7-9]|3[0-6]|5[0-8])$/;
const MS_PER_DAY = 86_400_000;

/** As much of a built-in number format as `numberText` needs. */
function builtInFormat(id: string): string {
  if (BUILT_IN_DATE.test(id)) return "d";
  return id === "9" || id === "10" ? "0%" : "";
}

const plain = (number: number): string => String(Number(number.toPrecision(15)));

/** A number as its cell shows it, but never rounded: a date in ISO, 0.072 as 7.2%, and 101 as 00101. */
function numberText(number: number, format: string, epoch: number): string {
  const date = /[dy]/i.test(format) && new Date(epoch + Math.round(number * MS_PER_DAY)).toJSON();
  if (date) return date;
  if (format.includes("%")) return `${plain(number * 100)}%`;
  // Excel keeps 15 digits. A longer id has lost its last ones, which this form shows.
  if (number >= 1e15) return number.toExponential(14);
  const zeros = number >= 0 && /^(00+)(?:\.(0+))?$/.exec(format);
  if (!zeros) return plain(number);
  const [whole, decimals = ""] = plain(number).split(".");
  return [whole.padStart(zeros[1].length, "0"), decimals.padEnd(zeros[2]?.length ?? 0, "0")].filter(Boolean).join(".");
}

export interface SheetRow {
  line: number;
  /** Dates are ISO, and formulas are their last result. */
  cells: string[];
}

/** `styles` holds the number format of each style, without its literal text. */
type Formats = { strings: string[]; styles: string[]; epoch: number };

const MAX_COLUMNS = 16_384;
const CELL_BYTES = 8;

/** Gathers a string from its runs, leaving out their phonetic guides. */
function stringReader(): Required<PartReader> & { take(): string } {
  let runs: string[] = [];
  let isGuide = false;
  return {
    open(name) {
      isGuide ||= name === "rPh";
    },
    close(name, text) {
      if (name === "t" && !isGuide) runs.push(text);
      isGuide &&= name !== "rPh";
    },
    take() {
      // XML reads a raw CRLF as a line feed. A carriage return that is meant is written _x000D_.
      const text = runs.join("").replaceAll("_x000D_\r\n", "_x000D_\n");
      runs = [];
      return text.replace(/_x([\da-f]{4})_/gi, (_, code) => String.fromCharCode(Number.parseInt(code, 16)));
    },
  };
}

type Outline = Formats & { sheets: { name: string; part: string }[] };

async function readOutline(book: Workbook): Promise<Outline> {
  const read = async (part: string, reader: PartReader) => {
    for await (const _ of book.scan(part, reader));
  };
  const parts = new Map<string | undefined, string>();
  await read("xl/_rels/workbook.xml.rels", {
    open(_, { Id, Type = "", Target = "" }) {
      const part = Target.startsWith("/") ? Target.slice(1) : `xl/${Target}`;
      parts.set(Id, part).set(Type.split("/").at(-1), part);
    },
  });
  const outline: Outline = { sheets: [], strings: [], styles: [], epoch: Date.UTC(1899, 11, 30) };
  await read("xl/workbook.xml", {
    open(tag, { name = "", date1904, ...rest }) {
      const id = Object.entries(rest).find(([key]) => key.endsWith(":id"))?.[1];
      if (tag === "sheet") outline.sheets.push({ name, part: parts.get(id) ?? "" });
      if (date1904 === "1" || date1904 === "true") outline.epoch = Date.UTC(1904, 0, 1);
    },
  });
  const codes = new Map<string, string>();
  await read(parts.get("styles") ?? "", {
    open(tag, { numFmtId = "", formatCode = "" }) {
      if (tag === "numFmt") codes.set(numFmtId, formatCode.replace(/"[^"]*"|\[[^[\]]*\]|\\./g, ""));
      if (tag === "cellXfs") outline.styles = [];
      if (tag === "xf") outline.styles.push(codes.get(numFmtId) ?? builtInFormat(numFmtId));
    },
  });
  const string = stringReader();
  await read(parts.get("sharedStrings") ?? "", {
    open: string.open,
    close: (name, text) => (name === "si" ? outline.strings.push(string.take()) : string.close(name, text)),
  });
  return outline;
}

function cellText(value: string, { t = "n", s = "0" }: Record<string, string | undefined>, formats: Formats): string {
  if (t === "s") return formats.strings[Number(value)];
  if (t === "b") return String(value === "1");
  if (t !== "n" || value === "") return value;
  return numberText(Number(value), formats.styles[Number(s)] ?? "", formats.epoch);
}

async function* readRows(book: Workbook, path: string, part: string, formats: Formats): AsyncGenerator<SheetRow> {
  const rows: SheetRow[] = [];
  const string = stringReader();
  let row: SheetRow = { line: 0, cells: [] };
  let cell: Record<string, string | undefined> = {};
  let [column, size] = [0, 0];
  const put = (text: string | undefined) => {
    if (text === undefined || column > MAX_COLUMNS) throw new Error(NOT_XLSX);
    // In a few bytes, a cell can refer to a long shared string, or skip thousands of empty cells.
    size += text.length + Math.max(0, column - row.cells.length) * CELL_BYTES;
    if (size > LIMITS.workbook.most) throw new UnreadableError(path, TOO_LARGE_WORKBOOK);
    while (row.cells.length < column) row.cells.push("");
    row.cells[column - 1] = text;
  };
  const chunks = book.scan(part, {
    open(name, attributes) {
      if (name === "row") [row, column] = [{ line: Number(attributes.r ?? row.line + 1), cells: [] }, 0];
      else if (name === "c") {
        cell = attributes;
        const letters = [...(/^[A-Z]*/.exec(cell.r ?? "")?.[0] ?? "")];
        column = letters.reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) || column + 1;
      } else string.open(name, attributes);
    },
    close(name, text) {
      if (name === "v") put(cellText(text, cell, formats));
      else if (name === "is") put(string.take());
      else if (name === "row" && row.cells.length > 0) rows.push(row);
      else string.close(name, text);
    },
  });
  for await (const _ of chunks) yield* rows.splice(0);
}

/**
 * Each sheet of a workbook with its rows, which are streamed. Only the workbook's shared strings are held.
 * read-excel-file will not do: it unpacks the whole archive with no limit, and does not tell a cell's number format,
 * so the id 00101 would become 101.
 */
export async function* readSheets(
  path: string,
): AsyncGenerator<{ name: string; rows: () => AsyncGenerator<SheetRow> }> {
  const book = await openWorkbook(path);
  try {
    const { sheets, ...formats } = await readOutline(book);
    if (sheets.length === 0) throw new UnreadableError(path, NOT_XLSX);
    for (const { name, part } of sheets) yield { name, rows: () => readRows(book, path, part, formats) };
  } finally {
    book.close();
  }
}

import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import {
  asyncBufferFromFile,
  type ColumnMetaData,
  type Compressors,
  type DecodedArray,
  parquetMetadataAsync,
  parquetSchema,
  type SchemaTree,
} from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { decompressZstd, compressors as usual } from "hyparquet-compressors";
import { sum } from "../collections.js";
import { asUnreadable, NOT_UTF8, UnreadableError } from "../errors.js";
import { trackPosition } from "../files/open-bytes.js";
import { decodeText } from "../files/read-text.js";
import { BOMB, LIMITS, mostUnpacked, over } from "../limits.js";
import { chooseHeader } from "./find-header.js";
import type { RawRow, TableOptions } from "./table-row.js";

const PAGE_HEADER_BYTES = 64 * 1024;

// Each stops at the size that its page declares.
const compressors: Compressors = {
  ...usual,
  GZIP: (bytes, size) => gunzipSync(bytes, { maxOutputLength: size || 1 }),
  BROTLI: (bytes, size) => brotliDecompressSync(bytes, { maxOutputLength: size || 1 }),
  ZSTD: (bytes, size) => decompressZstd(bytes, new Uint8Array(size)),
};

// Strings stay bytes, since the library would silently replace bad UTF-8.
const parsers = { ...DEFAULT_PARSERS, stringFromBytes: (bytes: Uint8Array) => bytes };

/**
 * One column of a row group, a page at a time. hyparquet's top-level readers hold a whole group, which is often the
 * file, and so take 2 to 4 times the memory: a range of rows helps only in a file that has a page index. Nor do they check a
 * page's size. The page reader is exported but is not in its README, so package.json pins the exact version.
 */
function* columnValues(
  { path, descriptor }: { path: string; descriptor: number },
  chunk: ColumnMetaData,
  schemaPath: SchemaTree[],
): Generator<unknown> {
  const { type, codec, path_in_schema: pathInSchema } = chunk;
  const decoder = { type, codec, pathInSchema, schemaPath, element: schemaPath[1].element, parsers, compressors };
  let position = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  const end = position + Number(chunk.total_compressed_size);
  const readerOf = (size: number) => {
    const view = new DataView(new ArrayBuffer(size));
    readSync(descriptor, view, 0, size, position);
    return { view, offset: 0 };
  };
  let dictionary: DecodedArray | undefined;
  while (position < end) {
    const head = readerOf(Math.min(PAGE_HEADER_BYTES, end - position));
    const header = parquetHeader(head);
    const { num_values = 0 } =
      header.data_page_header ?? header.data_page_header_v2 ?? header.dictionary_page_header ?? {};
    const size = Math.max(header.uncompressed_page_size, header.compressed_page_size);
    const passed =
      size > LIMITS.parquetPage.most
        ? LIMITS.parquetPage
        : num_values > LIMITS.parquetPageValues.most && LIMITS.parquetPageValues;
    if (passed) throw new UnreadableError(path, `a page is ${over(passed)}; write smaller row groups`);
    if (size > mostUnpacked(header.compressed_page_size)) throw new UnreadableError(path, BOMB);
    position += head.offset;
    const { data = [] } = readPage(readerOf(header.compressed_page_size), header, decoder, dictionary, 0);
    position += header.compressed_page_size;
    if (header.type === "DICTIONARY_PAGE") dictionary = convert(data, decoder);
    else yield* data;
  }
}

const DAMAGED = "it is not Parquet, or is damaged, cut short or encrypted";

function setCell(row: Pick<RawRow<string>, "cells" | "fault">, position: number, value: unknown): void {
  if (value instanceof Uint8Array) {
    const isTooLong = value.length > LIMITS.text.most;
    const text = isTooLong ? undefined : decodeText(value);
    if (text === undefined) row.fault = isTooLong ? `a cell is ${over(LIMITS.text)}` : NOT_UTF8;
    else row.cells[position] = text;
  } else if (value instanceof Date) row.cells[position] = value.toJSON() ?? "invalid date";
  // Past 2^53, different ids are the same number.
  else if (Number.isInteger(value) && !Number.isSafeInteger(value))
    row.fault = "a number has lost digits; store it as text";
  else row.cells[position] = String(value ?? "");
}

/** Streams the rows of a Parquet file. Only the columns that are known by name are read. */
export async function* readParquet<Column extends string>(
  path: string,
  options: TableOptions<Column>,
): AsyncGenerator<RawRow<Column>> {
  let descriptor: number | undefined;
  let line = 0;
  let rowBytes = 0;
  const untrack = trackPosition(path, () => line * rowBytes);
  try {
    descriptor = openSync(path, "r");
    const file = { path, descriptor };
    const metadata = await parquetMetadataAsync(await asyncBufferFromFile(path));
    const { size } = fstatSync(descriptor);
    const rows = sum(metadata.row_groups.map(({ num_rows }) => Number(num_rows)));
    // Run-length encoding lets a few bytes declare any number of rows, so each row counts as one unpacked byte.
    if (rows > mostUnpacked(size)) throw new UnreadableError(path, BOMB);
    rowBytes = size / rows;
    const root = parquetSchema(metadata);
    const fields = root.children.filter(
      ({ children, element }) => !children.length && element.repetition_type !== "REPEATED",
    );
    const names = fields.map(({ element }) => element.name);
    const header = chooseHeader(path, [[{ names, line: 1 }]], options);
    if (options.accepts?.(header) === false) return;
    const positions = [...new Set(Object.values(header.positions) as number[])];
    for (const group of metadata.row_groups) {
      const columns = positions.map((position) => {
        const chunk = group.columns.find(({ meta_data }) => meta_data?.path_in_schema[0] === names[position]);
        if (!chunk?.meta_data) throw new Error(DAMAGED);
        return columnValues(file, chunk.meta_data, [root, fields[position]]);
      });
      for (let left = Number(group.num_rows); left > 0; left--) {
        const row = { line: ++line, cells: names.map(() => ""), header };
        for (const [at, column] of columns.entries()) {
          const { done, value } = column.next();
          if (done) throw new Error(DAMAGED);
          setCell(row, positions[at], value);
        }
        yield row;
      }
    }
  } catch (error) {
    // The library's messages may quote the data.
    const named = descriptor === undefined ? asUnreadable(error, path) : error;
    throw named instanceof UnreadableError ? named : new UnreadableError(path, DAMAGED, line || undefined);
  } finally {
    untrack();
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

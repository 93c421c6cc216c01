import { readSync } from "node:fs";
import { brotliDecompressSync, gunzipSync } from "node:zlib";
import type { ColumnMetaData, Compressors, DecodedArray, SchemaTree } from "hyparquet";
import { parquetHeader, readPage } from "hyparquet/src/column.js";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { decompressZstd, compressors as usual } from "hyparquet-compressors";
import { BOMB, LIMITS, mostUnpacked, over } from "../../limits.js";
import { UnreadableError } from "../../unreadable-error.js";

const PAGE_HEADER_BYTES = 64 * 1024;

// Each stops at the size that its page declares.
const compressors: Compressors = {
  ...usual,
  GZIP: (bytes, size) => gunzipSync(bytes, { maxOutputLength: size || 1 }),
  BROTLI: (bytes, size) => brotliDecompressSync(bytes, { maxOutputLength: size || 1 }),
  ZSTD: (bytes, size) => decompressZstd(bytes, new Uint8Array(size)),
};

// Strings stay bytes, since the library would mend bad UTF-8 without a word.
const parsers = { ...DEFAULT_PARSERS, stringFromBytes: (bytes: Uint8Array) => bytes };

/** One column of a row group, a page at a time: hyparquet's own readers hold a whole group, which is often the file. */
export function* columnValues(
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

import { appendFileSync, createWriteStream, rmSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { gzipSync } from "node:zlib";
import yazl from "yazl";

/** Collects text for a file. With `partBytes` it is gzipped and cut in mid-row into `.aa.gz`, `.ab.gz` and so on. */
export function openTable(path, partBytes) {
  const table = { paths: [], rows: 0, bytes: 0 };
  let text = "";
  const flush = (length) => {
    const part = Math.floor(table.bytes / partBytes);
    const target = partBytes ? `${path}.${String.fromCharCode(97 + part / 26, 97 + (part % 26))}.gz` : path;
    if (!table.paths.includes(target)) {
      rmSync(target, { force: true });
      table.paths.push(target);
    }
    const bytes = Buffer.from(text.slice(0, length));
    appendFileSync(target, partBytes ? gzipSync(bytes, { level: 1 }) : bytes);
    table.bytes += bytes.length;
    text = text.slice(length);
  };
  table.add = (row) => {
    table.rows++;
    text += row;
    if (text.length > 2 ** 20) flush(text.length - 7);
  };
  table.close = () => flush(text.length);
  return table;
}

/** Moves files into a zip, each under the name that `nameOf` gives it. */
export async function zip(path, files, nameOf, { compress }) {
  const archive = new yazl.ZipFile();
  for (const file of files) archive.addFile(file, nameOf(file), { compressionLevel: compress ? 1 : 0 });
  archive.end();
  await pipeline(archive.outputStream, createWriteStream(path));
  for (const file of files) rmSync(file);
}

import { type Entry, openPromise } from "yauzl";
import { sum } from "../../collections.js";
import { createXmlParser } from "../../create-xml-parser.js";
import { asUnreadable, UnreadableError } from "../../errors.js";
import { trackPosition } from "../../files/read-position.js";
import { strictDecoder } from "../../files/read-text.js";
import { zipEntries } from "../../files/zip-entries.js";
import { LIMITS, over } from "../../limits.js";

export interface PartReader {
  open?(name: string, attributes: Record<string, string | undefined>): void;
  /** `text` is what came since the last tag opened. */
  close?(name: string, text: string): void;
}

export interface Workbook {
  /** Reads an XML part of the archive, pausing after each chunk. A part that is not there reads as empty. */
  scan(part: string, reader: PartReader): AsyncGenerator<void>;
  close(): void;
}

export const TOO_LARGE_WORKBOOK = `unpacked, it is ${over(LIMITS.workbook)}; save it as CSV`;

export const NOT_XLSX = "it is not an xlsx workbook, or is damaged, cut short or protected by a password";

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

export async function openWorkbook(path: string): Promise<Workbook> {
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
      const decoder = strictDecoder();
      for await (const chunk of await zip.openReadStreamPromise(entry)) {
        unzipped += chunk.length;
        parser.write(decoder.decode(chunk, { stream: true }));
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

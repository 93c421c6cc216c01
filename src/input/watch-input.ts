import { statSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { readPosition } from "../platform/files/open-bytes.js";
import type { NoteFile } from "./list-note-files.js";
import type { NoteOptions, ReadProgress } from "./note-options.js";

/** The assumed size of one patient's file. There may be a million, too many to stat. */
const SMALL_FILE_BYTES = 8192;
const ITEMS_BETWEEN_PAUSES = 64;

function sizeOf({ path, format }: NoteFile): number {
  if (format === "companion" || format === "document") return 0;
  return format === "text" || format === "xml"
    ? SMALL_FILE_BYTES
    : (statSync(path, { throwIfNoEntry: false })?.size ?? 0);
}

/** Gives the share of all the files' bytes that has been read, for a reader that takes them in order and is now in `path`. */
function createMeter(files: readonly NoteFile[]): (path: string) => number {
  const places = new Map<string, { start: number; size: number }>();
  let total = 0;
  for (const file of files) {
    const size = sizeOf(file);
    places.set(file.path, { start: total, size });
    total += size;
  }
  return (path) => {
    const { start = 0, size = 0 } = places.get(path) ?? {};
    return (start + Math.min(size, readPosition(path))) / total;
  };
}

/** Passes on the notes or facts of `files`, reporting how far they have been read and stopping at the signal. */
export async function* watchInput<Item>(
  items: AsyncIterable<Item>,
  { kind, files, pathOf }: { kind: ReadProgress["kind"]; files: readonly NoteFile[]; pathOf(item: Item): string },
  { onRead, signal }: NoteOptions,
): AsyncGenerator<Item> {
  const shareAt = createMeter(files);
  let count = 0;
  for await (const item of items) {
    // Files may be read without ever returning to the event loop, where Ctrl-C is heard.
    if (++count % ITEMS_BETWEEN_PAUSES === 0) await setImmediate();
    signal?.throwIfAborted();
    onRead?.({ kind, count, share: shareAt(pathOf(item)) });
    yield item;
  }
}

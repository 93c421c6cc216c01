import { createWriteStream, existsSync, openSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { Socket } from "node:net";
import { basename, extname, join } from "node:path";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { asUnreadable, UnreadableError } from "../platform/errors.js";
import { openBytes, readStart } from "../platform/files/open-bytes.js";
import { makeTemporaryFolder } from "../platform/files/with-folder.js";
import { readHeaders } from "../platform/tables/read-table.js";
import { noteTable } from "./note-columns.js";
import type { NoteOptions } from "./note-options.js";

interface Pipe {
  name: string;
  bytes: Readable;
}

const SIGNATURES: [start: RegExp, ending: string][] = [
  [/^PAR1/, ".parquet"],
  [/^PK\p{Cc}{2}/u, ".xlsx"],
  [/^\s*\{\s*"/, ".jsonl"],
  [/^\s*<(\?xml|PatientMatching)/, ".xml"],
];

/** A socket, since a file's read that waits on a pipe would keep the process from exiting. */
export function openPipe(path: string): Pipe {
  return { name: basename(path), bytes: new Socket({ fd: openSync(path, "r"), writable: false }) };
}

const startOf = (path: string) => readStart(openBytes(path), 1);

/** A note may well begin with the line "Report", so a header needs a second known column, or a name that says "text". */
async function isTableOfNotes(path: string, options: NoteOptions): Promise<boolean> {
  const [header] = await readHeaders(path, noteTable(options));
  if (!header) return false;
  const { names, positions } = header;
  return Boolean(options.textColumn) || Object.keys(positions).length > 1 || /text/i.test(names[positions.text ?? 0]);
}

function addEnding(path: string, ending: string): string {
  const named = path.replace(/(\.gz)?$/, `${ending}$1`);
  renameSync(path, named);
  return named;
}

/** On Linux `path` is only a link to a file that has no name, so that not even a power cut leaves its text behind. */
function openNameless(path: string): number {
  const descriptor = openSync(path, "wx", 0o600);
  const openFile = `/proc/${process.pid}/fd/${descriptor}`;
  if (existsSync(openFile)) {
    rmSync(path);
    symlinkSync(openFile, path);
  }
  return descriptor;
}

/** Copies a pipe to a private file that goes at exit. Its name gets the ending that its content shows, or `ending`. */
export async function copyPipe({ name, bytes }: Pipe, options: NoteOptions & { ending: string }): Promise<string> {
  let path = join(makeTemporaryFolder().path, name);
  await pipeline(bytes, createWriteStream("", { fd: openNameless(path), autoClose: false }));
  if (statSync(path).size === 0) throw new UnreadableError(name, "the pipe is empty; check the command that feeds it");
  if (extname(name)) return path;
  if ((await startOf(path)).toString("hex", 0, 2) === "1f8b") path = addEnding(path, ".gz");
  const start = String(await startOf(path).catch((error) => Promise.reject(asUnreadable(error, name))));
  const shown = SIGNATURES.find(([signature]) => signature.test(start))?.[1];
  return addEnding(path, shown ?? ((await isTableOfNotes(path, options)) ? ".csv" : options.ending));
}

import { basename, extname, join } from "node:path";
import { type FoundFile, walkFiles } from "../platform/files/walk-files.js";

export interface NoteFile {
  path: string;
  /** A `document` may well be a note, in a form that is not read. A `companion` is anything else. */
  format: "text" | "xml" | "table" | "json lines" | "fhir" | "document" | "companion";
  /** Unique among the files listed. Note and patient ids are made from it. */
  name: string;
  /** The first sub-folder on the way to the file, if there is one. Two different folders never share this name. */
  folder: string | undefined;
  /** How many folders were entered to find it: 0 for a file that was named. */
  depth: number;
  /** Set where its column "Patient" holds names. */
  names?: "beside ids" | "alone";
}

const EXTENSIONS: Record<NoteFile["format"], string[]> = {
  text: [".txt", ".text"],
  xml: [".xml"],
  table: [".csv", ".tsv", ".tab", ".psv", ".xlsx", ".xlsm", ".parquet", ".pq"],
  "json lines": [".jsonl", ".ndjson"],
  // Known by its content.
  fhir: [],
  document: [".pdf", ".doc", ".docx", ".rtf", ".odt", ".xls", ".zip", ".tar", ".tgz"],
  companion: [".ann", ".conf"],
};
const FORMATS = new Map(
  Object.entries(EXTENSIONS).flatMap(([format, endings]) => endings.map((ending) => [ending, format])),
) as Map<string, NoteFile["format"]>;
const COMPANION_NAME = /^(readme|licen[cs]e|copying|changelog)$/i;
const NEVER_A_RECORD = /(?:\.ann|\.conf|thumbs\.db|desktop\.ini)$/i;

// Making one takes 5 ms, which a command on one file need not spend.
let collator: Intl.Collator | undefined;

function byNumberThenLetter(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}

export const holdsManyPatients = ({ format }: NoteFile): boolean => ["table", "json lines", "fhir"].includes(format);

/** Whether a file that is not read may still be part of a patient's record, as a scan or a web page may. */
export const mayBeRecord = ({ path, name }: NoteFile): boolean =>
  !NEVER_A_RECORD.test(path) && !COMPANION_NAME.test(basename(name));

function describe({ path, subfolders: entered }: FoundFile): NoteFile {
  const [subfolders, depth] = entered ? [entered, entered.length + 1] : [[], 0];
  const plain = basename(path).replace(/\.gz$/i, "");
  const extension = extname(plain);
  const stem = plain.slice(0, plain.length - extension.length);
  const known = COMPANION_NAME.test(stem) ? "companion" : FORMATS.get(extension.toLowerCase());
  const format = known ?? (depth > 0 ? "companion" : /^\.json$/i.test(extension) ? "json lines" : "text");
  const name = format === "xml" ? stem : [...subfolders, stem].join("/");
  return { path, format, name, folder: subfolders[0], depth };
}

/** Every file at or under the paths, once, in a fixed order. Hidden files and Office's lock files are left out. */
export function listNoteFiles(paths: readonly string[]): NoteFile[] {
  const files = walkFiles(paths, byNumberThenLetter).map(describe);
  const readable = files.filter(({ format }) => format !== "companion" && format !== "document");
  renameDuplicates(readable, "name", ({ path }) => path);
  const inFolders = files.filter(({ folder }) => folder !== undefined);
  renameDuplicates(inFolders, "folder", ({ path, depth }) => join(path, "../".repeat(depth - 2), ".."));
  return files;
}

/** `a/101.xml` and `b/101.xml` may be different people, so each is called by its path. */
function renameDuplicates(files: NoteFile[], field: "name" | "folder", pathOf: (file: NoteFile) => string): void {
  const firstPaths = new Map<string | undefined, string>();
  const shared = new Set<string | undefined>();
  for (const file of files) {
    const path = pathOf(file);
    if (!firstPaths.has(file[field])) firstPaths.set(file[field], path);
    else if (firstPaths.get(file[field]) !== path) shared.add(file[field]);
  }
  for (const file of files) if (shared.has(file[field])) file[field] = pathOf(file);
}

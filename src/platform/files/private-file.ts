import { mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { RefusedError } from "../errors.js";
import { openPartialFile, type PartialFile, removeAtExit } from "./replace-file.js";

export interface PrivateFile extends Omit<PartialFile, "descriptor"> {
  write(content: string | Uint8Array): void;
  /** Writes out what is buffered, so that a full disk shows before any of several files is committed. */
  flush(): void;
}

const BUFFERED_CHARACTERS = 64 * 1024;

/** Makes a folder, and any missing above it, that only its owner can open. */
export function makePrivateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 });
}

/** Starts a file that only its owner can read. Until `commit` it is `PATH.partial`, and an earlier file is untouched. */
export function openPrivateFile(path: string): PrivateFile {
  const partial = `${path}.partial`;
  makePrivateFolder(dirname(path));
  // The rename would replace a pipe or device, such as /dev/stdout.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw new RefusedError(`${path} is a folder, pipe or device. Name a file to write.`);
  }
  // One left by a killed run may have another mode, or be a link.
  rmSync(partial, { force: true });
  const { descriptor, commit, discard } = openPartialFile(path, { partial, mode: 0o600 });
  let buffered = "";
  const flush = (): void => {
    writeFileSync(descriptor, buffered);
    buffered = "";
  };
  return {
    partial,
    write(content) {
      if (typeof content !== "string") {
        flush();
        writeFileSync(descriptor, content);
      } else {
        buffered += content;
        if (buffered.length >= BUFFERED_CHARACTERS) flush();
      }
    },
    flush,
    commit() {
      flush();
      commit();
    },
    discard,
  };
}

/** Writes a whole file that only its owner can read, replacing an earlier one in a single step. */
export function writePrivateFile(path: string, text: string): void {
  const file = openPrivateFile(path);
  try {
    file.write(text);
    file.commit();
  } finally {
    file.discard();
  }
}

/** Where the files that were written whole wait for the rest. */
const STAGING_FOLDER = "files.partial";

/** `open` starts a file to stream to. `writeWhole` writes one at once, for per-patient files that are too many to keep open. */
export type WriteFiles<Result> = (
  open: (name: string) => Pick<PrivateFile, "write" | "partial">,
  writeWhole: (name: string, text: string, patient: string) => void,
) => Promise<Result>;

interface NewFile {
  name: string;
  patient?: string;
  /** Its path until all are committed. */
  from: string;
}

/** Either may throw, and nothing is then replaced. */
interface Checks {
  onStart?(name: string): void;
  onWhole?(files: readonly NewFile[]): void;
}

/** Writes files in `folder`. They replace any earlier ones only if all of `write` succeeds. */
export async function writeTogether<Result>(
  folder: string,
  write: WriteFiles<Result>,
  { onStart, onWhole }: Checks = {},
): Promise<Result> {
  const opened = new Map<string, PrivateFile>();
  function open(name: string): PrivateFile {
    onStart?.(name);
    const file = openPrivateFile(join(folder, name));
    opened.set(name, file);
    return file;
  }
  const staging = join(folder, STAGING_FOLDER);
  const clearStaging = () => rmSync(staging, { recursive: true, force: true });
  const whole: NewFile[] = [];
  let cancelRemoval: (() => void) | undefined;
  function writeWhole(name: string, text: string, patient: string): void {
    onStart?.(name);
    if (!cancelRemoval) {
      // A killed run may have left some.
      clearStaging();
      makePrivateFolder(staging);
      cancelRemoval = removeAtExit(staging);
    }
    writeFileSync(join(staging, name), text, { mode: 0o600 });
    whole.push({ name, patient, from: join(staging, name) });
  }
  try {
    const result = await write(open, writeWhole);
    for (const file of opened.values()) file.flush();
    onWhole?.([...whole, ...Array.from(opened, ([name, { partial }]) => ({ name, from: partial }))]);
    for (const [name, from] of new Map(whole.map(({ name, from }) => [name, from])))
      renameSync(from, join(folder, name));
    for (const file of opened.values()) file.commit();
    return result;
  } finally {
    for (const file of opened.values()) file.discard();
    if (cancelRemoval) clearStaging();
    cancelRemoval?.();
  }
}

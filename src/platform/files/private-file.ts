import { closeSync, fstatSync, mkdirSync, openSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { RefusedError } from "../errors.js";
import { removeAtExit } from "./remove-at-exit.js";

export interface PrivateFile {
  /** Where the file is until `commit`, for a library that writes by path. */
  partial: string;
  write(content: string | Uint8Array): void;
  /** Writes out what is buffered, so that a full disk shows before any of several files is committed. */
  flush(): void;
  /** Puts the file in place of any earlier one. */
  commit(): void;
  /** Removes what was written. It does nothing after `commit`, so it suits a `finally`. */
  discard(): void;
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
  // The rename would take the place of a pipe or device.
  if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw new RefusedError(`${path} is a folder, pipe or device. Name a file to write.`);
  }
  // One left by a killed run may have another mode, or be a link.
  rmSync(partial, { force: true });
  const descriptor = openSync(partial, "wx", 0o600);
  const spare = removeAtExit(partial);
  let isOpen = true;
  let buffered = "";
  const flush = (): void => {
    writeFileSync(descriptor, buffered);
    buffered = "";
  };
  /** False if a second command that writes the same file has since put its own in the place of `partial`. */
  const close = (): boolean => {
    const isOwn = fstatSync(descriptor).nlink > 0;
    isOpen = false;
    spare();
    closeSync(descriptor);
    return isOwn;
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
      if (!close()) throw new RefusedError(`Another command is writing ${path}. Name another file.`);
      renameSync(partial, path);
    },
    discard() {
      if (isOpen && close()) rmSync(partial, { force: true });
    },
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

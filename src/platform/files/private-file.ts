import { mkdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { RefusedError } from "../errors.js";
import { openPartialFile, type PartialFile } from "./replace-file.js";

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

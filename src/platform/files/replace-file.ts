import { randomUUID } from "node:crypto";
import { closeSync, fstatSync, fsyncSync, openSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { RefusedError } from "../errors.js";

const paths = new Set<string>();

process.once("exit", () => {
  for (const path of paths) rmSync(path, { recursive: true, force: true });
});

/** Removes a temporary file or folder at exit, since `process.exit` skips `finally`. Returns a function that cancels this. */
export function removeAtExit(path: string): () => void {
  paths.add(path);
  return () => paths.delete(path);
}

export interface PartialFile {
  /** Where the file is until `commit`. */
  partial: string;
  descriptor: number;
  /** Puts the file in place of any earlier one, in one step. */
  commit(): void;
  /** Removes what was written. It does nothing after `commit`, so it suits a `finally`. */
  discard(): void;
}

interface PartialOptions {
  /** By default a random name that ends in `.partial`, so that two processes may write the same file at once. */
  partial?: string;
  mode?: number;
  /** Waits for the disk before the rename, so that the file is whole after a power cut too. */
  fsync?: boolean;
}

/** Starts a file beside `path`, in a folder that must exist. It is removed if the process exits before `commit`. */
export function openPartialFile(
  path: string,
  { partial = join(dirname(path), `${randomUUID()}.partial`), mode, fsync }: PartialOptions = {},
): PartialFile {
  const descriptor = openSync(partial, "wx", mode);
  const cancelRemoval = removeAtExit(partial);
  let isOpen = true;
  // A second command that writes under the same name unlinks this file.
  const isOwn = () => fstatSync(descriptor).nlink > 0;
  function close(): void {
    isOpen = false;
    cancelRemoval();
    closeSync(descriptor);
  }
  return {
    partial,
    descriptor,
    commit() {
      if (!isOwn()) throw new RefusedError(`Another command is writing ${path}. Name another file.`);
      if (fsync) fsyncSync(descriptor);
      close();
      try {
        renameSync(partial, path);
      } catch (error) {
        rmSync(partial, { force: true });
        throw error;
      }
    },
    discard() {
      if (!isOpen) return;
      if (isOwn()) rmSync(partial, { force: true });
      close();
    },
  };
}

/** Has `write` fill a file beside `path`, which then takes its place. If `write` throws, `path` is untouched. */
export function replaceFile(path: string, write: (partial: string) => void, options?: PartialOptions): void {
  const file = openPartialFile(path, options);
  try {
    write(file.partial);
    file.commit();
  } finally {
    file.discard();
  }
}

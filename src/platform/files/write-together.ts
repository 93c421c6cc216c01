import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, openPrivateFile, type PrivateFile } from "./private-file.js";
import { removeAtExit } from "./remove-at-exit.js";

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

import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makePrivateFolder, openPrivateFile, type PrivateFile } from "./private-file.js";
import { removeAtExit } from "./remove-at-exit.js";

/** Where the files that were written whole wait for the rest. */
const WAITING_FOLDER = "files.partial";

/** Opens private files, or writes each patient's whole where they are too many to keep open. */
export type WriteFiles<Result> = (
  open: (name: string) => Pick<PrivateFile, "write" | "partial">,
  writeWhole: (name: string, text: string, patient: string) => void,
) => Promise<Result>;

interface NewFile {
  name: string;
  patient?: string;
  /** Where it waits. */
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
  const waiting = join(folder, WAITING_FOLDER);
  const clearWaiting = () => rmSync(waiting, { recursive: true, force: true });
  const whole: NewFile[] = [];
  let spare: (() => void) | undefined;
  function writeWhole(name: string, text: string, patient: string): void {
    onStart?.(name);
    if (!spare) {
      // A killed run may have left some.
      clearWaiting();
      makePrivateFolder(waiting);
      spare = removeAtExit(waiting);
    }
    writeFileSync(join(waiting, name), text, { mode: 0o600 });
    whole.push({ name, patient, from: join(waiting, name) });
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
    if (spare) clearWaiting();
    spare?.();
  }
}

import { resolve } from "node:path";
import { hashFile } from "../engine/describe-run.js";
import { type IndexSetup, reopenIndex } from "../engine/index-setup.js";
import type { ReadNote, Target, Task, TaskSettings } from "../engine/task.js";
import type { Index } from "../indexing/open-index.js";
import type { Note } from "../input/note.js";
import { RefusedError } from "../platform/errors.js";
import { BUILT_IN_TASKS } from "./built-in-tasks.js";

/** By note id. */
export type Targets = ReadonlyMap<string, readonly Target[]>;

export function taskBatch(task: Task, { mapper }: Index, targets?: Targets) {
  return async (notes: readonly Note[]) => {
    const results: ReadNote[] = [];
    for (const note of notes) {
      results.push({
        note,
        rows: await task.read(mapper.tag(note), { isCascade: false, targets: targets?.get(note.id) }),
      });
    }
    return results;
  };
}

/** What another thread or machine needs to run the same task. */
export function taskSetup(index: IndexSetup, name: string, settings: TaskSettings, targets?: Targets) {
  const inventory = settings.inventory && resolve(settings.inventory);
  return {
    index,
    name,
    settings: { ...settings, inventory },
    inventoryHash: inventory && hashFile(inventory),
    targets,
  };
}

/** Readies a worker thread for a task's rules. */
export async function prepare(setup: ReturnType<typeof taskSetup>) {
  const { inventory } = setup.settings;
  if (inventory && hashFile(inventory) !== setup.inventoryHash) {
    throw new RefusedError(`A worker's ${inventory} is not the inventory that the run began with.`);
  }
  const index = await reopenIndex(setup.index);
  const { openTask } = await BUILT_IN_TASKS[setup.name].task();
  return taskBatch(await openTask(index, setup.settings), index, setup.targets);
}

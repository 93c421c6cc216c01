import type { ResultFiles } from "../engine/folder/purge-run.js";

// By path, so that a task can use this list without depending on the others.
const MODULES = ["./screening/screening-files.js", "./drugs/results/relation-rows.js"];

/** The files of every task that writes more than JSON lines. Up to release 0.2.0, tasks could share a folder. */
export const loadResultFiles = (): Promise<ResultFiles[]> =>
  Promise.all(MODULES.map(async (module) => (await import(module)).files));

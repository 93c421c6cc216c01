import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { removeAtExit } from "./replace-file.js";

const REMOVE_WHEN_ORPHANED = `process.stdin.resume().on("close", () => require("fs").rmSync(process.argv[1], { recursive: true, force: true }))`;

/** Makes a private folder that does not outlive this process, however it ends. */
export function makeTemporaryFolder(): { path: string; remove(): void } {
  const path = mkdtempSync(join(tmpdir(), "chartsift-"));
  // After `kill -9` only another process can remove it. That one waits for our end of a pipe to close.
  const watcher = spawn(process.execPath, ["-e", REMOVE_WHEN_ORPHANED, path], {
    detached: true,
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
    windowsHide: true,
  }).on("error", () => {});
  watcher.unref();
  (watcher.stdin as Socket | null)?.unref();
  const cancelRemoval = removeAtExit(path);
  return {
    path,
    remove() {
      rmSync(path, { recursive: true, force: true });
      cancelRemoval();
      watcher.kill();
    },
  };
}

/** Gives `job` the folder, or with none named a private one that is removed afterwards. */
export async function withFolder<Result>(
  folder: string | undefined,
  job: (folder: string) => Promise<Result>,
): Promise<Result> {
  if (folder !== undefined) return job(folder);
  const { path, remove } = makeTemporaryFolder();
  try {
    return await job(path);
  } finally {
    remove();
  }
}

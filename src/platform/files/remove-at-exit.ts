import { rmSync } from "node:fs";

const paths = new Set<string>();

process.once("exit", () => {
  for (const path of paths) rmSync(path, { recursive: true, force: true });
});

/** Removes a temporary file or folder at exit, since `process.exit` skips `finally`. Returns a function that cancels this. */
export function removeAtExit(path: string): () => void {
  paths.add(path);
  return () => paths.delete(path);
}

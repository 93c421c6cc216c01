import { rmSync } from "node:fs";

const paths = new Set<string>();

process.once("exit", () => {
  for (const path of paths) rmSync(path, { recursive: true, force: true });
});

/** Removes a temporary file or folder if the process exits past its owner's `finally`. The result calls that off. */
export function removeAtExit(path: string): () => void {
  paths.add(path);
  return () => paths.delete(path);
}

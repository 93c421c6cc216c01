import { clearProgress } from "./show-progress.js";

export interface JsonFlag {
  json?: boolean;
}

/** Prints a command's result on stdout: `value` with --json, and otherwise the text for people. */
export function printResult({ json }: JsonFlag, value: object, format: () => string): void {
  clearProgress();
  console.log(json ? JSON.stringify(value, null, 2) : format());
}

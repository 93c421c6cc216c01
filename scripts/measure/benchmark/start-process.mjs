import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { packagePath } from "../../../dist/platform/paths.js";

/** Starts Node. `ended` gives the time and memory that it took, and fails if it did. */
export function startProcess(words, printTo) {
  const began = performance.now();
  const elapsed = () => (performance.now() - began) / 1e3;
  const child = spawn(
    process.execPath,
    ["--require", packagePath("scripts/measure/benchmark/report-usage.cjs"), ...words],
    {
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    },
  );
  if (printTo) child.stdout.pipe(createWriteStream(printTo));
  else child.stdout.resume();
  const ended = Promise.all([once(child, "exit"), text(child.stderr), text(child.stdio[3])]).then(
    ([[status], errors, usage]) => {
      if (status !== 0 && !child.killed) throw new Error(`${words.join(" ")} ended with ${status}:\n${errors}`);
      return { seconds: elapsed(), ...JSON.parse(usage) };
    },
  );
  return {
    ended,
    /** The seconds until its first output. */
    printed: () => Promise.race([once(child.stdout, "data"), ended]).then(elapsed),
    async stop() {
      // A server listens for the signal only once it has printed its line.
      await sleep(100);
      child.kill("SIGINT");
      return ended;
    },
  };
}

// Loaded ahead of a timed process, to tell the benchmark what it used.
const { readFileSync, writeSync } = require("node:fs");

function report() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux, maxRSS is never less than the size of the parent process.
  const peak = process.platform === "linux" ? /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status"))[1] : maxRSS;
  writeSync(3, JSON.stringify({ cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMegabytes: peak >> 10 }));
}

if (require("node:worker_threads").isMainThread) process.on("exit", report);

// Installs on a fresh clone, then builds. npm runs this before `start` and `test`, and as `prepare`: after it installs
// a clone, and before it packs one or installs from its git URL.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

const { npm_command: command, npm_config_global: isGlobal, _PACOTE_NO_PREPARE_: isFromGit } = process.env;

// The flags undo those that `npm link` or `npm pack --dry-run` hand down. Output stays out of what `npm pack` prints.
const npm = (words) =>
  execSync(`npm ${words} --global=false --dry-run=false`, {
    stdio: ["ignore", process.stderr, process.stderr],
  });

if (isFromGit && isGlobal === "true") {
  console.error(
    "Before version 12, npm cannot install globally from a git URL. Use `npm pack URL`, and install that file.",
  );
  process.exit(1);
}

const isInstalled = existsSync("node_modules/.package-lock.json");
if (isInstalled && existsSync("node_modules/typescript")) {
  // In a clone, `npx chartsift` comes here too, and should start at once.
  if (command !== "exec" || !existsSync("dist/starter")) npm("run --silent build");
} else if (isInstalled && ["ci", "install"].includes(command)) {
  console.error("Chartsift was not built, since the development dependencies were left out.");
} else {
  // This ends in `prepare`, which builds.
  npm("ci --include=dev --no-audit --no-fund");
}

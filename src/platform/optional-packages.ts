import { readFileSync } from "node:fs";
import { RefusedError } from "./errors.js";
import { packagePath } from "./paths.js";

/** These compile, or fetch a binary, in an install script. Since version 12, npm runs none unless allowed. */
const ADDONS = ["better-sqlite3", "hnswlib-node"];

const MANUAL = "docs/reference/commands.md";

/** The version that package.json asks for, with no caret, which some shells would eat. */
function withVersion(name: string): string {
  const { peerDependencies, optionalDependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const range: string | undefined = peerDependencies[name] ?? optionalDependencies[name];
  return range ? `${name}@${range.replace(/^\^(0\.\d+|\d+).*/, "$1")}` : name;
}

/** The refusal that explains `cause`, if it comes from an addon whose binary is absent or made for another Node. */
export function unbuiltAddon(cause: unknown): RefusedError | undefined {
  if (!(cause instanceof Error)) return undefined;
  const isAbsent = cause.message.startsWith("Could not locate the bindings file");
  const isForeign = "code" in cause && cause.code === "ERR_DLOPEN_FAILED";
  const name = ADDONS.find((addon) => cause.message.includes(addon));
  if (!name || !(isAbsent || isForeign)) return undefined;
  const state = isAbsent
    ? "is not built, as npm did not run its install script"
    : "was built for another Node or system";
  const remedy = `Build it with "npm rebuild ${name} --ignore-scripts=false". For npm 12 or a global install, see "Installing" in ${MANUAL}.`;
  return new RefusedError(`${name} ${state}. ${remedy}`, { cause });
}

interface Need {
  purpose: string;
  /** All that this purpose needs, so that one command installs it. */
  packages?: readonly string[];
  /** A sentence on what the install takes, or how to do without it. */
  advice?: string;
}

/** Imports a runtime that is not installed with Chartsift, or refuses with the command that installs it. */
export async function importOptional<Module>(
  name: string,
  { purpose, packages = [name], advice }: Need,
): Promise<Module> {
  try {
    return await import(name);
  } catch (cause) {
    const isMissing = cause instanceof Error && cause.message.includes(`Cannot find package '${name}'`);
    const state = isMissing ? "is not installed" : `did not load (${String(cause).split("\n")[0]})`;
    const command = `npm install ${packages.map(withVersion).join(" ")}`;
    const remedy = `Install it with "${command}". For a global install or a clone, see "Optional packages" in ${MANUAL}.`;
    const message = [`${purpose} needs ${name}, which ${state}.`, advice, remedy].filter(Boolean).join(" ");
    throw unbuiltAddon(cause) ?? new RefusedError(message, { cause });
  }
}

import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { RefusedError } from "./errors.js";
import { packagePath } from "./package.js";

/** These compile, or fetch a binary, in an install script. Since version 12, npm runs none without leave. */
const ADDONS = ["better-sqlite3", "hnswlib-node"];

interface Place {
  kind: "checkout" | "project" | "global";
  folder: string;
}

/** Where npm must put a package for the Chartsift at `root` to find it. */
function placeOf(root: string): Place {
  const at = root.indexOf(`${sep}node_modules${sep}`);
  if (at < 0) return { kind: "checkout", folder: resolve(root) };
  const folder = resolve(root.slice(0, at + 1));
  if (existsSync(join(folder, "package.json"))) return { kind: "project", folder };
  return { kind: "global", folder: basename(folder) === "lib" ? dirname(folder) : folder };
}

function quote(path: string): string {
  if (process.platform === "win32") return `"${path}"`;
  return /^[\w/.@-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
}

/** The version that package.json asks for, with no caret, which some shells would eat. */
function withVersion(name: string): string {
  const { peerDependencies, optionalDependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8"));
  const range: string | undefined = peerDependencies[name] ?? optionalDependencies[name];
  return range ? `${name}@${range.replace(/^\^(0\.\d+|\d+).*/, "$1")}` : name;
}

/** The command that, run from the current folder, installs or rebuilds packages for this copy of Chartsift. */
export function npmCommand(verb: "install" | "rebuild", packages: readonly string[], root = packagePath()): string {
  const { kind, folder } = placeOf(root);
  const addon = packages.find((name) => ADDONS.includes(name));
  const words = [
    // `--prefix` would hide npm's global settings, and so the site's registry.
    kind !== "global" && folder !== process.cwd() && `cd ${quote(folder)} &&`,
    kind === "project" && addon && `npm pkg set allowScripts.${addon}=true --json &&`,
    `npm ${verb}`,
    ...(verb === "install" ? packages.map(withVersion) : packages),
    addon && "--ignore-scripts=false",
    // Asked for the project's own optional peer, npm installs nothing unless it is to be a development dependency.
    kind === "checkout" && verb === "install" && "--save-dev --no-save",
    kind === "global" && addon && `--allow-scripts=${addon}`,
    kind === "global" && `--global --prefix ${quote(folder)}`,
  ];
  return words.filter(Boolean).join(" ");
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
  return new RefusedError(`${name} ${state}. Build it with: ${npmCommand("rebuild", [name])}`, { cause });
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
    const remedy = `Install it with: ${npmCommand("install", packages)}`;
    const message = [`${purpose} needs ${name}, which ${state}.`, advice, remedy].filter(Boolean).join(" ");
    throw unbuiltAddon(cause) ?? new RefusedError(message, { cause });
  }
}

import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { packagePath } from "./package-path.js";

/** These compile, or fetch a binary, in an install script. Since version 12, npm runs none without leave. */
export const ADDONS = ["better-sqlite3", "hnswlib-node"];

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

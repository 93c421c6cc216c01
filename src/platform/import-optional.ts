import { npmCommand } from "./npm-command.js";
import { RefusedError } from "./refused-error.js";
import { unbuiltAddon } from "./unbuilt-addon.js";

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

import { ADDONS, npmCommand } from "./npm-command.js";
import { RefusedError } from "./refused-error.js";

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

import { RefusedError } from "../platform/refused-error.js";
import { GROUPS, type Group } from "./concept.js";

/** Refuses a group that a user has misspelled, which would otherwise select nothing. */
export function checkGroups(groups: readonly Group[] = []): void {
  const unknown = groups.find((group) => !GROUPS.includes(group));
  if (unknown === undefined) return;
  throw new RefusedError(`There is no group "${unknown}". Choose from: ${GROUPS.join(", ")}.`);
}

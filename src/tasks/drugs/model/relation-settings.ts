import { type PromptSettings, promptSettings } from "../../../engine/prompting/prompt-settings.js";
import { RefusedError } from "../../../platform/errors.js";
import { RELATION_TYPES, type RelationType } from "../relation.js";

/** The first is the default. */
export const CALLS = ["all-types", "per-type"] as const;

export interface RelationSettings extends PromptSettings {
  /** Whether relations are asked for together, or a type at a time. */
  calls: (typeof CALLS)[number];
  /** The relation types that the model is asked for. */
  types: readonly RelationType[];
}

/** The given settings, checked, over the defaults. */
export function relationSettings(given: Partial<RelationSettings>): RelationSettings {
  const { calls = CALLS[0], types = RELATION_TYPES } = given;
  const { knowledge, ...rest } = promptSettings(given);
  if (!CALLS.includes(calls)) throw new RefusedError(`\`calls\` must be one of ${CALLS.join(", ")}.`);
  if (!Array.isArray(types) || types.length === 0 || !types.every((type) => RELATION_TYPES.includes(type)))
    throw new RefusedError(`\`types\` must be some of ${RELATION_TYPES.join(", ")}.`);
  return { knowledge, calls, types, ...rest };
}

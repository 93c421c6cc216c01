import type { Mention } from "../mapper/mention.js";

/** What a mention says of taking a drug. With no cue it is `named`, or `listed` where it stands as in a list. */
export type Stance = "taking" | "stopped" | "not taking" | "past" | "listed" | "named";

/** A list with fewer drugs than this is too short to be taken as complete. */
export const SHORTEST_FULL_LIST = 3;

/** Undefined for a plan or a denied allergy, which say nothing of now. */
export function cuedStance({ status, negated, historical }: Mention): Stance | undefined {
  if (status === "stopped") return negated ? "taking" : "stopped";
  if (status === "allergy") return negated ? undefined : "not taking";
  if (negated || status === "declined") return "not taking";
  if (status === "planned") return undefined;
  if (status === "active") return "taking";
  return historical ? "past" : "named";
}

/** Sorts one drug's mentions, given in order, into those for and against its being taken. */
export function weighStances<Item>(items: readonly Item[], stanceOf: (item: Item) => Stance | undefined) {
  const having = (...stances: (Stance | undefined)[]) => items.filter((item) => stances.includes(stanceOf(item)));
  const ended = having("stopped", "not taking");
  // A bare mention does not outweigh a statement: "no aspirin; aspirin upsets her stomach".
  const taken = ended.length > 0 ? having("taking") : having("taking", "listed");
  // Within one note the last word holds: a drug on the admission list, stopped in the plan; held, then resumed.
  const final = items.findLast((item) => item === taken.at(-1) || item === ended.at(-1));
  return { ended, taken, final };
}

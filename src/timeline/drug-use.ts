// What one mention says of taking a drug.
import type { Assertion } from "../mapper/assertion/assertion.js";
import { isListed, wasTakenOnce } from "../mapper/drugs/read-taking.js";
import type { Mention, TaggedNote } from "../mapper/mention.js";
import type { Qualifiers } from "../mapper/qualifiers.js";

/** What an event says of taking a drug. With no cue it is `named`, or `listed` where it stands as in a list. */
export type DrugUse = "taking" | "listed" | "named" | "past" | "planned" | "stopped" | "not taken" | "allergy";

/** The part of an event that is read here. */
interface DrugEvent {
  mention: Mention;
  source: { tagged: TaggedNote; row?: object };
  qualifiers: Qualifiers;
  hasEnded: boolean;
  firmlyMeans(...assertions: readonly Assertion[]): boolean;
}

export function useOf({ mention, source, qualifiers, hasEnded }: DrugEvent): DrugUse | undefined {
  const { status, negated, historical } = mention;
  if (status === "allergy") return negated ? undefined : "allergy";
  if (status === "stopped" && !negated) return "stopped";
  if (status !== "stopped" && (negated || status === "declined"))
    return qualifiers.mayBePresent ? "named" : "not taken";
  if (status === "planned") return "planned";
  // "Warfarin 5 mg until June" may be only the end of that dose, so it is no firm stop.
  if (hasEnded) return "past";
  // A denied stop is a drug that is still taken.
  if (status === "active" || status === "stopped") return wasTakenOnce(mention, source.tagged) ? "past" : "taking";
  if (historical) return "past";
  return isListed(mention, source.tagged) ? "listed" : "named";
}

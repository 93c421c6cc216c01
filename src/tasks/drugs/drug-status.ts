import type { Mention } from "../../mapper/mention.js";
import type { SectionKind } from "../../text/sentence.js";
import { cuedStance } from "../../timeline/drug-status.js";

/** What one mention says of a drug. `unknown` is a bare mention, such as "her steroids". */
export type DrugStatus = "active" | "stopped" | "planned" | "not taken" | "allergy" | "someone else's" | "unknown";

const BY_SECTION: Partial<Record<SectionKind, DrugStatus>> = {
  medications: "active",
  "discharge medications": "active",
  "stopped medications": "stopped",
  allergies: "allergy",
};

/** A drug that the vocabulary lacks has no mention, and only its section and its schedule speak for it. */
export function drugStatus(mention: Mention | undefined, section: SectionKind, isScheduled: boolean): DrugStatus {
  const uncued = BY_SECTION[section] ?? (isScheduled ? "active" : "unknown");
  if (!mention) return uncued;
  const { subject, status, negated, hypothetical, uncertain } = mention;
  if (subject !== "patient") return "someone else's";
  if (status === "allergy") return negated ? "unknown" : "allergy";
  const stance = cuedStance(mention);
  if (stance === "stopped") return "stopped";
  if (stance === "not taking") return "not taken";
  if (hypothetical || uncertain || stance === "past") return "unknown";
  if (stance === "named") return uncued;
  return stance === "taking" ? "active" : "planned";
}

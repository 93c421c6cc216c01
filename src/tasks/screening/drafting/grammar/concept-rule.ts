import { type Concept, starterId } from "../../../../ontology/concept.js";
import type { Duration } from "../../../../text/duration.js";
import { joinRules, type Piece, type WrittenRule } from "./piece.js";
import type { Vocabulary } from "./vocabulary.js";

/** What a criterion says about one of the things in it. */
export interface Manner {
  /** Of history, current, former, taking, diagnosed, family, anyone and allergy. */
  roles: ReadonlySet<string>;
  window?: Duration;
}

const DRUG_ALLERGY = starterId("drug allergy");

export const writeWindow = ({ amount, unit }: Duration): string => `${amount} ${unit}${amount === 1 ? "" : "s"}`;

export const isEvent = (concept: Concept, { runs }: Vocabulary): boolean =>
  concept.group === "procedure" || runs(concept, "event");

function ruleFor(concept: Concept, set: unknown, manner: Manner, vocabulary: Vocabulary): WrittenRule | undefined {
  const { roles, window } = manner;
  const { group, types } = concept;
  const within = window && writeWindow(window);
  const isEver = roles.has("history") && !within;
  const isNow = roles.has("current") && !roles.has("history") && !within;
  if (concept.codes.includes(DRUG_ALLERGY)) return within || roles.has("family") ? undefined : { allergy: "any drug" };
  if (roles.has("allergy")) return group === "drug" && !within && !roles.has("family") ? { allergy: set } : undefined;
  if (roles.has("taking") && group !== "drug" && group !== "procedure") return undefined;
  if (roles.has("family") || roles.has("anyone")) {
    const subject = roles.has("family") ? "family" : ["patient", "family"];
    return within || group === "drug" ? undefined : { mention: set, subject };
  }
  if (roles.has("former")) {
    const ended = { all: [{ mention: set }, { not: { mention: set, current: true } }] };
    return roles.has("current") ? { mention: set, within } : within ? undefined : ended;
  }
  if (group === "drug") {
    // A bare "alcohol" is mostly half of a phrase, and a bare "glucose" a test.
    if (!roles.has("taking") && (types.includes("substance") || (roles.size === 0 && !within))) return undefined;
    return isEver ? { mention: set } : { medication: set, within };
  }
  if (within) {
    const isDated = roles.has("diagnosed") ? !roles.has("current") && roles.size === 1 : isEvent(concept, vocabulary);
    return { mention: set, [isDated && !roles.has("taking") ? "happenedWithin" : "within"]: within };
  }
  if (isEver) return { mention: set };
  const { runs } = vocabulary;
  if (runs(concept, "maternal")) {
    return joinRules("all", [
      { sex: "female", default: "met" },
      { mention: set, current: true },
    ]);
  }
  const isPassing = (group === "finding" || runs(concept, "passing")) && !runs(concept, "lasting");
  if (isNow || isPassing || roles.has("taking")) return { mention: set, current: true };
  return group === "procedure" || isEvent(concept, vocabulary) ? { mention: set } : { mention: set, status: "active" };
}

/** The rule for a concept, or undefined where the manner does not fit it, as in "taking hypertension". */
export function conceptRule({ concepts = [], except: stated = [] }: Piece, manner: Manner, vocabulary: Vocabulary) {
  const { nameOf } = vocabulary;
  return joinRules(
    "any",
    concepts.map((concept) => {
      const except = [...stated, ...(manner.roles.has("current") ? vocabulary.dormantKinds(concept) : [])];
      const set = except.length > 0 ? { include: nameOf(concept), except: except.map(nameOf) } : nameOf(concept);
      return ruleFor(concept, set, manner, vocabulary);
    }),
  );
}

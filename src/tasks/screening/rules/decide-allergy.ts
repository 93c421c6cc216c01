import { causedReaction, describesNextWord, isTolerated, passedChallenge } from "../../../mapper/drugs/read-allergy.js";
import { starterId } from "../../../ontology/concept.js";
import { isFirmAllergy } from "../../../timeline/drug-use.js";
import { type ClinicalEvent, newest, writtenAt } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import type { AllergyRule } from "../protocol/protocol.js";
import { doubtAbout, eventsOf, namesOf } from "./events-of.js";
import { citing, type Outcome, silence } from "./outcome.js";

const NKDA = starterId("drug allergy denied");
const DRUG_ALLERGY = starterId("drug allergy");
const HYPERSENSITIVITY = starterId("hypersensitivity");

/** "NKDA", "no known allergies". */
function blanketDenials(chart: Chart): ClinicalEvent[] {
  return chart
    .find(({ codes }) => [NKDA, DRUG_ALLERGY, HYPERSENSITIVITY].some((code) => codes.includes(code)))
    .filter((event) => {
      const { concept, negated, nested, historical, subject } = event.mention;
      const isOfRecord = historical || concept?.codes.includes(DRUG_ALLERGY) || event.qualifiers.deniesAllergies;
      const denies =
        concept?.codes.includes(NKDA) ||
        (negated && !nested && isOfRecord && !describesNextWord(event.mention, event.source.tagged));
      return denies && subject === "patient" && event.qualifiers.isBlanketDenial;
    });
}

export function decideAllergy(chart: Chart, { set }: AllergyRule): Outcome {
  const own = eventsOf(chart, set).filter(({ mention }) => mention.subject === "patient");
  const stated = own.filter(
    ({ mention, source, use }) =>
      mention.status === "allergy" || use === "allergy" || causedReaction(mention, source.tagged),
  );
  const lifted = new Set(
    own.filter(({ mention, source }) => isTolerated(mention, source.tagged) || passedChallenge(mention, source.tagged)),
  );
  const affirmed = stated.filter((event) => !event.mention.negated && !lifted.has(event));
  const denials = stated.filter(({ mention }) => mention.negated);
  const denied = [
    ...(set.isDeniedBy(denials.flatMap(({ mention }) => mention.concept ?? [])) ? denials : []),
    ...blanketDenials(chart),
  ];
  if (affirmed.length === 0) {
    return denied.length > 0
      ? citing("not met", `allergy to ${set.name} is denied`, denied)
      : silence(`no allergy to ${set.name} found`);
  }
  const certain = affirmed.filter((event) => !doubtAbout(event, set) && isFirmAllergy(event));
  if (certain.length === 0)
    return citing(
      "unknown",
      `allergy to ${set.name}: ${doubtAbout(affirmed[0], set) ?? "the words may not mean an allergy"}`,
      affirmed,
    );
  // To tolerate one drug of a class lifts no allergy to another, unless the allergy was put down to the class.
  const allergens = [...new Set(certain.map(({ mention }) => mention.concept))];
  const lifts = ({ mention: { concept } }: ClinicalEvent) =>
    allergens.every((allergen) => allergen === concept || (concept && allergen && set.isNarrower(concept, allergen)));
  const against = new Set([...denied, ...[...lifted].filter(lifts)]);
  const conflicts = newest([...certain, ...against], writtenAt).filter((event) => against.has(event));
  if (conflicts.length > 0)
    return citing("unknown", `allergy to ${set.name} is both stated and denied`, [...certain, ...conflicts]);
  return citing("met", `allergy to ${namesOf(certain)} is recorded`, certain);
}

import type { Answered, Benchmark } from "../../evaluation/benchmark.js";
import { addCounts, type Counts, precisionRecall } from "../../evaluation/precision-recall.js";
import type { Group } from "../../ontology/concept.js";
import type { Entity } from "../drugs/scoring/annotations.js";
import { entitiesMatch, type Mode } from "../drugs/scoring/score-relations.js";
import { type EntityCase, readEntityGold } from "./read-entity-gold.js";

/** What the usual corpora call the mapper's groups. */
const NAMES_OF_GROUP = new Map<string, RegExp>([
  ["drug", /^(?:chemical|medication|treatment)$/i],
  ["disorder", /^(?:disease|disease_disorder|problem)$/i],
  ["finding", /^(?:sign_symptom|disease|problem)$/i],
  ["procedure", /^(?:therapeutic_procedure|treatment)$/i],
  ["lab", /^(?:diagnostic_procedure|test)$/i],
  ["anatomy", /^biological_structure$/i],
] satisfies [Group, RegExp][]);

function givenEntities({ gold: { types = [] }, rows }: Answered<EntityCase>): Entity[] {
  return rows.flatMap(({ spans, fields }) => {
    const said = fields?.type ?? "";
    const type =
      types.find((name) => name === said) ??
      types.find((name) => name.toLowerCase() === said.toLowerCase()) ??
      types.find((name) => NAMES_OF_GROUP.get(said)?.test(name));
    return type ? spans.map((span) => ({ ...span, type })) : [];
  });
}

/** Each wanted mention is matched at most once. */
function count(wanted: Entity[], given: Entity[], mode: Mode): Counts {
  const missed = new Set(wanted);
  for (const entity of given) {
    const match = wanted.find((each) => entitiesMatch(each, entity, mode) && missed.has(each));
    if (match) missed.delete(match);
  }
  const truePositives = wanted.length - missed.size;
  return { truePositives, falsePositives: given.length - truePositives, falseNegatives: missed.size };
}

export const benchmark: Benchmark<EntityCase> = {
  description:
    "A mention is right if its span and type are exactly the gold's. Types that the gold lacks are not scored.",
  read: readEntityGold,
  settle(all) {
    const types = [...new Set(all.flatMap(({ entities }) => entities.map(({ type }) => type)))].sort();
    return all.map((gold) => ({ ...gold, types }));
  },
  rowsOf: ({ note, entities }) =>
    entities.map(({ start, end, type }) => ({
      value: note.text.slice(start, end),
      spans: [{ start, end }],
      fields: { type },
      source: "rules",
    })),
  tally(answered) {
    const sides = [answered.gold.entities, givenEntities(answered)];
    return new Map(
      [...new Set(sides.flat().map(({ type }) => type))].map((name) => {
        const [wanted, given] = sides.map((side) => side.filter(({ type }) => type === name));
        return [name, count(wanted, given, "strict")];
      }),
    );
  },
  scores: (answered) => ({
    "overlap F1": precisionRecall(
      addCounts(answered.map((each) => count(each.gold.entities, givenEntities(each), "lenient"))),
    ).f1,
  }),
};

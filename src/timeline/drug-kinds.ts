// What the kind of a drug adds to a note's words: which routes count, and how long a course lasts.
import { readCourse, readEndDate } from "../mapper/drugs/read-course.js";
import type { Route } from "../mapper/drugs/read-route.js";
import type { Concept } from "../ontology/concept.js";
import { createKindTest, createLineage } from "../ontology/hierarchy.js";
import type { Ontology } from "../ontology/ontology.js";
import { cached } from "../platform/collections.js";
import type { Day } from "../text/day.js";
import { loadWordLists } from "../text/load-phrase-table.js";
import type { ClinicalEvent } from "./event.js";

export interface DrugKinds {
  isKindOf(drug: Concept, broader: Concept): boolean;
  /** Whether a drug by this route answers a question about the `asked` concepts. */
  countsFor(asked: readonly Concept[], drug: Concept | null, route: Route | undefined): boolean;
  /** The last day on which these statements of one drug show it to be taken. Infinity where they set no end. */
  courseEnd(taken: readonly ClinicalEvent[]): Day;
}

const BRIEF_DAYS = 30;
const TAPER_DAYS = 60;

function createDrugKinds(ontology: Ontology): DrugKinds {
  const lists = loadWordLists("drug-kinds.tsv");
  const [isSystemic, isLocal, isBrief, isLasting, isTapered] = ["systemic", "local", "brief", "lasting", "tapered"].map(
    (list) => createKindTest(ontology, lists.phrases(list)),
  );
  const lineageOf = createLineage(ontology);
  const isKindOf = (drug: Concept, broader: Concept) => lineageOf(drug).includes(broader, 1);

  function countsFor(asked: readonly Concept[], drug: Concept | null, route: Route | undefined): boolean {
    if (route === "flush") return false;
    if (!drug || (!route && !isLocal(drug)) || asked.some((root) => root.types.includes("class") && isLocal(root)))
      return true;
    const roots = asked.filter((root) => root === drug || isKindOf(drug, root));
    // A rule that names fluticasone itself means its inhaler too.
    const takesLocal = (root: Concept) =>
      !isSystemic(root) || isLocal(root) || (!root.types.includes("class") && route !== "local");
    return roots.every(takesLocal);
  }

  function courseEnd(taken: readonly ClinicalEvent[]): Day {
    const { source, mention } = taken[taken.length - 1];
    if (source.row) return Infinity;
    const mentions = taken.filter((event) => event.source === source).map((event) => event.mention);
    const courses = mentions.map((each) => readCourse(each, source.tagged));
    // "Started amoxicillin on 2 March" runs from then.
    const start = (at: number) => mentions[at].date?.latest ?? source.written.latest;
    const stated = courses.flatMap(
      ({ days }, at) => readEndDate(mentions[at], source.tagged) ?? (days ? start(at) + days : []),
    );
    if (stated.length > 0) return Math.max(...stated);
    if (courses.some(({ isLongTerm }) => isLongTerm)) return Infinity;
    const newest = Math.max(...mentions.map((_, at) => start(at)));
    if (isBrief(mention.concept) && !isLasting(mention.concept)) return newest + BRIEF_DAYS;
    return isTapered(mention.concept) && courses.some((course) => course.isTapered) ? newest + TAPER_DAYS : Infinity;
  }

  return { isKindOf, countsFor, courseEnd };
}

const known = new WeakMap<Ontology, DrugKinds>();

export const drugKindsOf = (ontology: Ontology): DrugKinds => cached(known, ontology, () => createDrugKinds(ontology));

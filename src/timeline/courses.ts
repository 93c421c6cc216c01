// How kinds of thing run in time, from ontology/rules/durations.tsv and courses.tsv.

import type { Remark } from "../mapper/time/find-remarks.js";
import { type Concept, starterId } from "../ontology/concept.js";
import { createKindTest, createLineage } from "../ontology/hierarchy.js";
import type { Ontology } from "../ontology/ontology.js";
import { cached } from "../platform/collections.js";
import { splitCell } from "../platform/tables/read-data-table.js";
import { readRules } from "../text/load-phrase-table.js";

export interface Course {
  /** A number is the days after which it may have ended by itself. */
  lasts: "lifelong" | "chronic" | "habit" | "open" | number;
  /** The role of the words that end it, such as "fully recovered". */
  saidToEnd?: Remark;
  /** A delivery ends a pregnancy. */
  isEndedBy?(concept: Concept): boolean;
  /** "No tobacco" denies the habit. */
  substance?: Concept;
}

/** The rows of courses.tsv that the rules read. The table explains each. */
type Kind =
  | "anywhere"
  | "everyday"
  | "vague"
  | "maternal"
  | "flaring"
  | "recurring"
  | "standing"
  | "incidental"
  | "symptom"
  | "closable"
  | "surgical"
  | "curable";

export interface Courses {
  of(concept: Concept | null): Course;
  /** Whether courses.tsv lists the concept under this name. */
  is(concept: Concept | null, kind: Kind): boolean;
  /** Its ancestors that may be `anywhere`, however far up. */
  generalKindsOf(concept: Concept): Concept[];
}

const OPEN: Course = { lasts: "open" };

function loadCourses(ontology: Ontology): Courses {
  const listed = new Map<string, Course>();
  for (const row of readRules<"lasts" | "concepts" | "said to end" | "ended by" | "substance">("durations.tsv")) {
    const course: Course = { lasts: Number(row.lasts) || (row.lasts as Course["lasts"]) };
    if (row["said to end"]) course.saidToEnd = row["said to end"] as Remark;
    if (row["ended by"]) course.isEndedBy = createKindTest(ontology, splitCell(row["ended by"]));
    if (row.substance) course.substance = ontology.conceptById(starterId(row.substance));
    for (const name of splitCell(row.concepts)) listed.set(starterId(name), course);
  }
  const rows = readRules<"course" | "concepts">("courses.tsv");
  const kinds = new Map(rows.map(({ course, concepts }) => [course, createKindTest(ontology, splitCell(concepts))]));
  const lineageOf = createLineage(ontology);
  const nearest = (concept: Concept) =>
    lineageOf(concept).flatMap(({ codes }) => codes.flatMap((code) => listed.get(code) ?? []))[0] ?? OPEN;
  const known = new Map<Concept, Course>();
  return {
    of: (concept) => (concept ? cached(known, concept, () => nearest(concept)) : OPEN),
    is: (concept, kind) => kinds.get(kind)?.(concept) === true,
    generalKindsOf: (concept) => lineageOf(concept).filter((kind) => kind !== concept && kinds.get("anywhere")?.(kind)),
  };
}

const byOntology = new WeakMap<Ontology, Courses>();

export const coursesIn = (ontology: Ontology): Courses => cached(byOntology, ontology, () => loadCourses(ontology));

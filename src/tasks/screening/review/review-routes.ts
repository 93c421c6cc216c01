import { z } from "zod";
import { seededOrder } from "../../../evaluation/split.js";
import { RefusedError } from "../../../platform/errors.js";
import { auditOf } from "../decisions/audit.js";
import { choiceSchema } from "../decisions/decision-log.js";
import { goldCsv } from "../decisions/gold-csv.js";
import type { Cohort } from "../decisions/open-cohort.js";
import { screeningPage } from "../page/screening-page.js";
import { overviewOf } from "../page/screening-report.js";
import { passesFilter } from "../page/views/filter.js";
import { type Listing, type Overview, PAGE_SIZE, type Update } from "../page/views/page-data.js";
import type { Standing } from "../ranking/standing.js";
import type { FollowedCohort } from "./follow-cohort.js";
import type { Routes } from "./serve-privately.js";

const listSchema = z.object({
  filter: z.object({ search: z.string(), status: z.string(), criterion: z.string(), review: z.string() }),
  offset: z.int().min(0).optional(),
});

interface RouteOptions {
  reviewer: string;
  audit?: { size: number; seed: string };
}

function read<Shape>(schema: z.ZodType<Shape>, question: unknown): Shape {
  const { data, error } = schema.safeParse(question);
  if (error) throw new RefusedError(`"${error.issues[0].path.join(".")}" is missing or not valid.`);
  return data;
}

const patientIn = (question: unknown): string => read(choiceSchema.pick({ patient: true }), question).patient;

/** What the review page may ask for. */
export function reviewRoutes(followed: FollowedCohort, { reviewer, audit }: RouteOptions): Routes {
  const samples = new WeakMap<Cohort, string[]>();
  let listed = { key: "", patients: [] as Standing[] };

  function sampleOf(cohort: Cohort) {
    const sample = samples.get(cohort) ?? (audit ? seededOrder(cohort.rejected, audit.seed).slice(0, audit.size) : []);
    samples.set(cohort, sample);
    return sample.map(cohort.standing);
  }

  function overview(cohort: Cohort): Overview {
    const found = audit && auditOf(sampleOf(cohort), { rejected: cohort.rejected.length, seed: audit.seed });
    return { ...overviewOf(cohort.summary()), audit: found };
  }

  function updateOf(cohort: Cohort, patient: string): Update {
    return { standing: cohort.standing(patient), overview: overview(cohort) };
  }

  /** A decision must be about the evidence that the reviewer saw. */
  function cohortFor(question: unknown): Cohort {
    const { cohort, run } = followed.current();
    if (read(z.object({ run: z.string() }), question).run === run) return cohort;
    throw new RefusedError("The run in this folder has changed, and nothing was saved. Reload the page.");
  }

  return {
    pages: {
      "": () => {
        const { cohort, run } = followed.current();
        const data = { protocol: cohort.run.protocol, overview: overview(cohort), review: { reviewer, run } };
        return { type: "text/html", body: screeningPage(data, cohort.run) };
      },
      "gold.csv": () => ({ type: "text/csv", body: goldCsv(followed.current().cohort.standings()) }),
    },
    calls: {
      list(question): Listing {
        const cohort = cohortFor(question);
        const { filter, offset } = read(listSchema, question);
        const key = JSON.stringify([filter, followed.current().run]);
        // Were the list drawn up again for its next page, patients would slip past as decisions move others.
        if (offset === undefined || key !== listed.key) {
          const all = filter.review === "audit" ? sampleOf(cohort) : cohort.standings();
          listed = { key, patients: all.filter(passesFilter(filter)) };
        }
        const first = offset ?? 0;
        const rows = listed.patients
          .slice(first, first + PAGE_SIZE)
          .map(({ patient }) => ({ ...cohort.standing(patient), rank: cohort.rank(patient) }));
        return { total: listed.patients.length, offset: first, rows };
      },
      record: (question) => cohortFor(question).record(patientIn(question)),
      standing: (question) => updateOf(cohortFor(question), patientIn(question)),
      decide(question) {
        const cohort = cohortFor(question);
        const choice = read(choiceSchema, question);
        followed.decide(choice, reviewer);
        return updateOf(cohort, choice.patient);
      },
    },
  };
}

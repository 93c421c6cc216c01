import { userInfo } from "node:os";
import { basename } from "node:path";
import { z } from "zod";
import { seededOrder } from "../../../evaluation/split.js";
import { RefusedError } from "../../../platform/errors.js";
import { writePrivateFile } from "../../../platform/files/private-file.js";
import { auditOf } from "../decisions/audit.js";
import { choiceSchema, DECISIONS_FILE, openDecisionLog } from "../decisions/decision-log.js";
import { goldCsv, isReplaceableGold } from "../decisions/gold-csv.js";
import { type Cohort, openCohort } from "../decisions/open-cohort.js";
import { screeningPage } from "../page/screening-page.js";
import { overviewOf } from "../page/screening-report.js";
import { passesFilter } from "../page/views/filter.js";
import { type Listing, type Overview, PAGE_SIZE, type Update } from "../page/views/page-data.js";
import type { Standing } from "../ranking/standing.js";
import { type FollowedCohort, followCohort } from "./follow-cohort.js";
import { type Routes, servePrivately } from "./serve-privately.js";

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
function reviewRoutes(followed: FollowedCohort, { reviewer, audit }: RouteOptions): Routes {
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

export interface ReviewOptions {
  /** By default, any that is free. */
  port?: number;
  /** The name that goes with each decision. By default, the login name. */
  reviewer?: string;
  /** How many rejected patients to draw for an audit. */
  audit?: number;
  /** Settles which are drawn. */
  seed?: string;
  onWarning?(message: string): void;
}

/** Serves the screening run in `folder` for review. `url` opens once; `close` brings cohort.csv up to date. */
export async function review(
  folder: string,
  options: ReviewOptions = {},
): Promise<{ url: string; close(): Promise<void> }> {
  const { port = 0, audit: size, seed = "1", onWarning } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw new RefusedError("`port` must be from 0 to 65535.");
  if (size !== undefined && !(Number.isInteger(size) && size > 0))
    throw new RefusedError("`audit` takes the number of patients to draw, such as 100.");
  const reviewer = options.reviewer?.trim() || userInfo().username;
  const followed = followCohort(folder, onWarning);
  try {
    if (size && followed.current().cohort.rejected.length === 0)
      throw new RefusedError("This run ruled nobody out, so there is nothing to audit.");
    const routes = reviewRoutes(followed, { reviewer, audit: size ? { size, seed } : undefined });
    const server = await servePrivately(routes, port);
    return {
      url: server.url,
      close() {
        server.close();
        return followed.close();
      },
    };
  } catch (error) {
    await followed.close();
    throw error;
  }
}

/** Writes a run's decisions to `path` as gold labels, but for those whose evidence has changed or whose criterion is gone. */
export function exportGold(folder: string, path: string): { labels: number; stale: number; orphaned: number } {
  const opened = openCohort(folder);
  const { cohort, counts } = opened.summary();
  opened.close();
  const logged = [...openDecisionLog(folder).byPatient.values()].flat();
  if (basename(path) === DECISIONS_FILE || !isReplaceableGold(path, logged))
    throw new RefusedError(`${path} is not as an earlier export left it, so it is not replaced. Name another file.`);
  writePrivateFile(path, goldCsv(cohort));
  return {
    labels: counts.decisions - counts.staleDecisions,
    stale: counts.staleDecisions,
    orphaned: counts.orphanedDecisions,
  };
}

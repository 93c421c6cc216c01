import { existsSync, statSync } from "node:fs";
import { userInfo } from "node:os";
import { basename, join } from "node:path";
import { z } from "zod";
import { FolderInUseError, withResultFolder } from "../../../engine/folder/result-folder.js";
import { seededOrder } from "../../../evaluation/split.js";
import { cached } from "../../../platform/collections.js";
import { RefusedError } from "../../../platform/errors.js";
import { writePrivateFile } from "../../../platform/files/private-file.js";
import { readText } from "../../../platform/files/read-text.js";
import { csvParser } from "../../../platform/tables/find-header.js";
import { csvRows } from "../../../platform/tables/format-csv.js";
import { auditOf } from "../decisions/audit.js";
import { choiceSchema, DECISIONS_FILE, openDecisionLog } from "../decisions/decision-log.js";
import { type Cohort, openCohort } from "../decisions/open-cohort.js";
import { STORE_FILE } from "../decisions/review-store.js";
import { overviewOf, screeningPage } from "../page/screening-page.js";
import { type Listing, type Overview, PAGE_SIZE, passesFilter, type Update } from "../page/views/page-data.js";
import type { Choice, Decision } from "../ranking/decision.js";
import type { Standing } from "../ranking/standing.js";
import { writeRanking } from "../write-ranking.js";
import { type Routes, servePrivately } from "./serve-privately.js";

const REWRITE_AFTER_MS = 1000;

/** Reopens the cohort when a re-run, a purge or a second reviewer changes its folder, and rewrites cohort.csv after decisions. */
export function followCohort(folder: string, onWarning?: (message: string) => void) {
  const changedAt = (name: string) => statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  let run = changedAt(STORE_FILE);
  let cohort = openCohort(folder);
  let timer: NodeJS.Timeout | undefined;
  let isClosing = false;
  let writing = Promise.resolve();

  function current(): { cohort: Cohort; run: string } {
    const newRun = changedAt(STORE_FILE);
    if (newRun !== run || cohort.isBehind()) {
      const earlier = cohort;
      [cohort, run] = [openCohort(folder), newRun];
      earlier.close();
    }
    return { cohort, run: String(run) };
  }

  async function write(): Promise<void> {
    const written = await withResultFolder(folder, undefined, async (results) => {
      const { cohort } = current();
      await results.write((open) => writeRanking(cohort, open));
      return cohort;
    });
    if (current().cohort !== written) await write();
  }

  function rewrite(): void {
    clearTimeout(timer);
    timer = undefined;
    writing = writing.then(write).catch((error: Error) => {
      if (error instanceof FolderInUseError && !isClosing) rewriteSoon();
      else onWarning?.(`decisions are saved, but cohort.csv is not up to date: ${error.message}`);
    });
  }

  function rewriteSoon(): void {
    timer ??= setTimeout(rewrite, REWRITE_AFTER_MS);
  }

  // The last review may have been killed before it wrote cohort.csv.
  if (changedAt(DECISIONS_FILE) > changedAt("cohort.csv")) rewriteSoon();

  return {
    current,
    decide(choice: Choice, by: string): void {
      // Even a save that is refused may take in a colleague's decision.
      rewriteSoon();
      cohort.decide(choice, by);
    },
    async close(): Promise<void> {
      isClosing = true;
      if (timer) rewrite();
      await writing;
      cohort.close();
    },
  };
}

const listSchema = z.object({
  filter: z.object({ search: z.string(), status: z.string(), criterion: z.string(), review: z.string() }),
  offset: z.int().min(0).optional(),
});

function read<Shape>(schema: z.ZodType<Shape>, question: unknown): Shape {
  const { data, error } = schema.safeParse(question);
  if (error) throw new RefusedError(`"${error.issues[0].path.join(".")}" is missing or not valid.`);
  return data;
}

const patientIn = (question: unknown): string => read(choiceSchema.pick({ patient: true }), question).patient;

/** What the review page may ask for. */
function reviewRoutes(followed: ReturnType<typeof followCohort>, options: ReviewOptions): Routes {
  const { audit, seed = "1" } = options;
  const reviewer = options.reviewer?.trim() || userInfo().username;
  const samples = new WeakMap<Cohort, string[]>();
  let listed = { key: "", patients: [] as Standing[] };

  function sampleOf(cohort: Cohort) {
    return cached(samples, cohort, () => seededOrder(cohort.rejected, seed).slice(0, audit ?? 0)).map(cohort.standing);
  }

  function overview(cohort: Cohort): Overview {
    const found = audit ? auditOf(sampleOf(cohort), { rejected: cohort.rejected.length, seed }) : undefined;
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
export async function review(folder: string, options: ReviewOptions = {}) {
  const { port = 0, audit: size, onWarning } = options;
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw new RefusedError("`port` must be from 0 to 65535.");
  if (size !== undefined && !(Number.isInteger(size) && size > 0))
    throw new RefusedError("`audit` takes the number of patients to draw, such as 100.");
  const followed = followCohort(folder, onWarning);
  try {
    if (size && followed.current().cohort.rejected.length === 0)
      throw new RefusedError("This run ruled nobody out, so there is nothing to audit.");
    const server = await servePrivately(reviewRoutes(followed, options), port);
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

const GOLD_COLUMNS = ["patient", "criterion", "label", "action", "reviewer", "decided", "protocol_hash"];

/** The decisions as labels for `evaluate screening`. One whose evidence has changed is no label of today's record. */
export function goldCsv(cohort: readonly Standing[]): string {
  const rows = cohort
    .flatMap(({ decisions }) => decisions)
    .filter(({ isStale }) => !isStale)
    .map((each) => [each.patient, each.criterion, each.verdict, each.action, each.by, each.at, each.protocolHash]);
  return csvRows([GOLD_COLUMNS, ...rows]);
}

/** Whether writing to `path` loses nothing: it is new, empty, or an export whose every label is one of these decisions. */
function isReplaceableGold(path: string, decisions: readonly Decision[]): boolean {
  if (!existsSync(path) || statSync(path).size === 0) return true;
  // A criterion's id may have changed since, and a cell that could start a formula is behind an apostrophe.
  const keyOf = (cells: (string | null)[]) => JSON.stringify(cells.map((cell) => cell?.replace(/^'/, "")));
  const logged = new Set(
    decisions.map(({ patient, verdict, action, by, at }) => keyOf([patient, verdict, action, by, at])),
  );
  try {
    const [header, ...rows] = csvParser()(readText(path));
    return (
      header.join() === GOLD_COLUMNS.join() &&
      rows.every(([patient, , ...rest]) => logged.has(keyOf([patient, ...rest.slice(0, 4)])))
    );
  } catch {
    return false;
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
  const { decisions, staleDecisions: stale, orphanedDecisions: orphaned } = counts;
  return { labels: decisions - stale, stale, orphaned };
}

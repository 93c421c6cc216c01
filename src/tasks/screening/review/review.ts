import { userInfo } from "node:os";
import { basename } from "node:path";
import { RefusedError } from "../../../platform/errors.js";
import { writePrivateFile } from "../../../platform/files/private-file.js";
import { DECISIONS_FILE, openDecisionLog } from "../decisions/decision-log.js";
import { goldCsv, isReplaceableGold } from "../decisions/gold-csv.js";
import { openCohort } from "../decisions/open-cohort.js";
import { followCohort } from "./follow-cohort.js";
import { reviewRoutes } from "./review-routes.js";
import { servePrivately } from "./serve-privately.js";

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
  if (!Number.isInteger(port) || port < 0 || port > 65535) throw new RefusedError("--port must be from 0 to 65535.");
  if (size !== undefined && !(Number.isInteger(size) && size > 0))
    throw new RefusedError("--audit takes the number of patients to draw, such as 100.");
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

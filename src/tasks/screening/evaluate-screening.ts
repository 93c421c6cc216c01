import { idsInSplit, type Split } from "../../evaluation/split.js";
import { readOptOut } from "../../input/read-opt-out.js";
import { RefusedError } from "../../platform/errors.js";
import { withFolder } from "../../platform/files/with-folder.js";
import { readGold } from "./scoring/read-gold.js";
import { readVerdicts, type ScreeningScores, scoreScreening } from "./scoring/score-screening.js";
import type { ScreenOptions } from "./screen.js";

export interface EvaluateScreeningOptions extends Partial<Omit<ScreenOptions, "dryRun" | "patients">> {
  /** n2c2 XML, a table of labels, or a folder that holds either. */
  gold: string;
  /** The folder of a finished run. Without it, the gold's patients are screened first, into `out` if that is given. */
  run?: string;
  /** The notes to screen, by default the gold XML's own. */
  notes?: readonly string[];
  split?: Split;
}

type Screen = (paths: string[], options: ScreenOptions) => Promise<unknown>;

const screenQuietly: Screen = async (paths, options) => (await import("./screen.js")).screen(paths, options);

/** Scores screening against gold labels. The held-out split's misses are not listed, so that it stays held out. */
export async function evaluateScreening(
  options: EvaluateScreeningOptions,
  screen = screenQuietly,
): Promise<ScreeningScores> {
  const { split = "all", protocol = "n2c2-2018" } = options;
  const gold = await readGold(options.gold, options.onWarning);
  const patients = idsInSplit(gold.labels.patients.keys(), split);
  const optOut = options.optOut === undefined ? undefined : await readOptOut(options.optOut, options.patientColumn);
  for (const patient of patients) if (optOut?.has(patient)) patients.delete(patient);
  if (patients.size === 0) throw new RefusedError(`the gold has too few patients for a ${split} split`);
  const score = async (run: string): Promise<ScreeningScores> => {
    const scores = await scoreScreening(gold.labels, readVerdicts(run), patients);
    return split === "held-out" ? { ...scores, misses: [] } : scores;
  };
  if (options.run !== undefined) return score(options.run);

  const notes = [...(options.notes ?? gold.notes)];
  if (notes.length === 0)
    throw new RefusedError("a table of labels holds no notes: give `notes`, or a finished run with `run`");
  return withFolder(options.out, async (out) => {
    await screen(notes, { ...options, protocol, out, patients, askAll: true, includeDeceased: true });
    return score(out);
  });
}

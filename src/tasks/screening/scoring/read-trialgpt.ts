import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UnreadableError } from "../../../platform/errors.js";
import { readText } from "../../../platform/files/read-text.js";
import { parseJson } from "../../../platform/json.js";
import { LIMITS } from "../../../platform/limits.js";

export const ELIGIBILITIES = [
  "included",
  "not included",
  "excluded",
  "not excluded",
  "not enough information",
  "not applicable",
] as const;

export type Eligibility = (typeof ELIGIBILITIES)[number];

const ROW = z
  .object({
    patient_id: z.string(),
    trial_id: z.string(),
    note: z.string(),
    criterion_type: z.enum(["inclusion", "exclusion"]),
    criterion_text: z.string().nullable(),
    expert_eligibility: z.enum(ELIGIBILITIES),
  })
  .transform((row) => ({
    patient: row.patient_id,
    trial: row.trial_id,
    // The set numbers its sentences, and no note does.
    note: row.note.replace(/^\d+\. /gm, ""),
    kind: row.criterion_type,
    text: row.criterion_text?.trim() ?? "",
    gold: row.expert_eligibility,
  }));

/** A patient and a criterion, with the physicians' label. */
export type Pair = z.output<typeof ROW>;

/** The file of TrialGPT criterion annotations that `gold` names, if it names one. */
export function findTrialGpt(gold: string): string | undefined {
  return /\.json(?:\.gz)?$/i.test(gold) ? gold : [join(gold, "annotations.json")].find(existsSync);
}

export function readTrialGpt(file: string): Pair[] {
  const pairs = z
    .array(ROW)
    .min(1)
    .safeParse(parseJson(readText(file, LIMITS.json), file)).data;
  if (!pairs) throw new UnreadableError(file, "this is not a JSON array of TrialGPT criterion annotations");
  return pairs;
}

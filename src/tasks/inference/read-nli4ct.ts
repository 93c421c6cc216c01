import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { z } from "zod";
import { openFolder } from "../../evaluation/open-folder.js";
import { readText } from "../../platform/files/read-text.js";
import { parseObject } from "../../platform/parse-json.js";
import { UnreadableError } from "../../platform/unreadable-error.js";
import type { PairRow } from "./read-pairs.js";

const STATEMENTS = z.record(
  z.string(),
  z.object({
    Section_id: z.string(),
    Primary_id: z.string(),
    Secondary_id: z.string().optional(),
    Statement: z.string(),
    Label: z.string().default(""),
  }),
);

/** Undefined for JSON of another shape. A premise is the named section of the trial, or of both trials. */
export function readNli4ct(path: string): PairRow[] | undefined {
  const { data } = STATEMENTS.safeParse(parseObject(readText(path).trim()));
  if (!data) return undefined;
  const reports = ["CT json", "trials.tar.gz"].map((name) => join(dirname(path), name)).find(existsSync);
  if (!reports)
    throw new UnreadableError(path, 'NLI4CT needs its folder "CT json", or trials.tar.gz, beside this file');
  const trials = new Map(openFolder(reports).map((file) => [basename(file.path, ".json"), file]));
  return Object.entries(data).map(([id, { Section_id: section, Primary_id, Secondary_id, Statement, Label }]) => {
    const sectionOf = (trial: string, role: string) => {
      const lines = parseObject(trials.get(trial)?.read().trim() ?? "")?.[section];
      if (!Array.isArray(lines)) throw new UnreadableError(reports, `there is no section "${section}" of ${trial}`);
      return [`${role} trial, ${section}:`, ...lines.map((line) => String(line).trim())].join("\n");
    };
    const premise =
      sectionOf(Primary_id, "Primary") + (Secondary_id ? `\n\n${sectionOf(Secondary_id, "Secondary")}` : "");
    // A trial stays on one side of a split, and so do a statement's rewrites, which name the same trial.
    return { id, patient: Primary_id, premise, hypothesis: Statement, label: Label, kind: "" };
  });
}

import { statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { UnreadableError } from "../../../platform/errors.js";
import { readJsonLines } from "../../../platform/files/read-json-lines.js";
import { VERDICTS_FILE } from "../verdict-rows.js";

const id = z.union([z.string(), z.int().transform(String)]);

// Another system's results can be scored too, so only the first three fields are needed.
const scoredRow = z.object({
  patient: id,
  criterion: z.string(),
  verdict: z.enum(["met", "not met", "unknown", "failed", "not asked"]),
  reason: z.string().default(""),
  evidence: z.array(z.looseObject({ note: id, date: z.string().nullish(), text: z.string() })).default([]),
});

export type ScoredRow = z.infer<typeof scoredRow>;

/** Streams the verdicts of a run, given its folder or the file itself. */
export async function* readVerdicts(run: string): AsyncGenerator<ScoredRow> {
  const path = statSync(run, { throwIfNoEntry: false })?.isDirectory() ? join(run, VERDICTS_FILE) : run;
  for await (const { line, value } of readJsonLines(path)) {
    const { data, error } = scoredRow.safeParse(value);
    if (error) throw new UnreadableError(path, `"${error.issues[0].path.join(".")}" is missing or not valid`, line);
    yield data;
  }
}

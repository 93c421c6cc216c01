import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Row } from "../engine/task.js";
import { readRows } from "../engine/task-rows.js";
import type { Note } from "../input/note.js";
import { readText } from "../platform/files/read-text.js";
import { parseObject } from "../platform/parse-json.js";
import { RefusedError } from "../platform/refused-error.js";
import { readAnswers } from "../tasks/drugs/scoring/read-answers.js";
import { rowsOfAnnotations } from "./rows-of-annotations.js";

const MANIFEST = z.object({
  job: z.string(),
  reader: z.string(),
  model: z.object({ name: z.string() }).optional(),
  encoder: z.object({ name: z.string() }).optional(),
  input: z.looseObject({ paths: z.array(z.string()) }).optional(),
  inventory: z.string().optional(),
  hypothesis: z.string().optional(),
  counts: z.object({ notes: z.number() }),
  dropped: z.object({ absent: z.number(), fromExample: z.number() }).optional(),
  failedNotes: z.array(z.object({ note: z.string() })).default([]),
});

export type FinishedRun = z.infer<typeof MANIFEST> & { folder: string; task: string };

export function readRun(folder: string): FinishedRun {
  const path = join(folder, "manifest.json");
  const written = existsSync(path) ? parseObject(readText(path)) : undefined;
  if (written?.job === "screen") {
    throw new RefusedError(
      "An encoder cannot screen. To distil one criterion, ask it with `extract inference --hypothesis`, and name that run.",
    );
  }
  const { data } = MANIFEST.safeParse(written);
  if (!data) throw new RefusedError(`${folder} is not the --out of a finished \`extract\` or \`evaluate\`.`);
  return { ...data, folder, task: data.job.replace(/^extract /, "") };
}

/** The rows of those notes that the run is known to have read in full. */
export async function readLabels(run: FinishedRun, notes: readonly Note[]): Promise<Map<string, Row[]>> {
  const { folder, task, counts, failedNotes } = run;
  const rows =
    task === "relations"
      ? new Map(Array.from(await readAnswers(folder, notes), ([id, found]) => [id, rowsOfAnnotations(found)]))
      : await readRows(folder, task, notes);
  const failed = new Set(failedNotes.map(({ note }) => note));
  // A run does not list the notes in which it found nothing. Among other notes, silence would teach a falsehood.
  const areAllRead = notes.length === counts.notes;
  return new Map(
    notes.flatMap(({ id }) => {
      const own = rows.get(id) ?? [];
      return failed.has(id) || (own.length === 0 && !areAllRead) ? [] : [[id, own]];
    }),
  );
}

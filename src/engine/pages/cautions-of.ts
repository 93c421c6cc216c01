import type { InputFailure } from "../../input/note.js";
import type { Dropped } from "../../models/asking/dropped.js";
import { formatCount } from "../../platform/format.js";

/** What an extraction's results lack. */
export interface Shortfalls {
  /** The model's quotes that are not in the notes, and were left out. */
  dropped: Dropped;
  /** Notes whose reading is incomplete, because a model call went wrong. */
  failedNotes: { note: string; patient?: string; reason: string }[];
  failures: readonly InputFailure[];
}

/** What a reader of the results must be told. */
export function cautionsOf({ dropped, failedNotes, failures }: Shortfalls, quotes = "Quotes"): string[] {
  const cautions: [number, string][] = [
    [failedNotes.length, "Notes that were not read in full, because a model call failed (see manifest.json)"],
    [failures.length, "Files or rows that were set aside"],
    [dropped.absent, `${quotes} from the model that are not in the note, and were dropped`],
    [dropped.fromExample, `${quotes} that the model copied from the prompt's example, and were dropped`],
  ];
  return cautions.filter(([count]) => count > 0).map(([count, what]) => `${what}: ${formatCount(count)}.`);
}

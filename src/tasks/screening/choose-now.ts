import { readNoteDate } from "../../input/dates/read-note-date.js";
import type { NoteOptions } from "../../input/note-options.js";
import { RefusedError } from "../../platform/refused-error.js";
import { UP_TO_DATE_DAYS } from "./chart.js";
import type { Protocol } from "./protocol/protocol.js";

function readAsOf(written: string, dateOrder: NoteOptions["dateOrder"]): string {
  const read = readNoteDate(written) ?? {};
  const dates = new Set(typeof read === "string" ? [read] : dateOrder ? [read[dateOrder]] : Object.values(read));
  const [date, other] = [...dates].filter((reading) => reading !== undefined);
  if (date && !other) return date;
  throw new RefusedError(
    `--as-of ${written} ${date ? `could be ${date} or ${other}` : "is not a date"}. Write it as YYYY-MM-DD.`,
  );
}

/** The date that a screening takes as now, and how to say so to its reader. */
export function chooseNow(protocol: Protocol, today: string, options: NoteOptions & { asOf?: string }) {
  if (options.asOf !== undefined) {
    const asOf = readAsOf(options.asOf, options.dateOrder);
    return { asOf, asOfIsDefault: false, described: asOf };
  }
  const described =
    protocol.now === "as-of"
      ? today
      : protocol.now === "automatic"
        ? `${today}, or the newest record where all are in the future, or both where the newest is over ${UP_TO_DATE_DAYS} days old`
        : "each patient's newest record";
  return { asOf: today, asOfIsDefault: true, described };
}

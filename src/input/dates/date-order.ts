import { today } from "../../text/day.js";
import { holdsManyPatients } from "../list-note-files.js";
import type { Note } from "../note.js";
import type { DateOrder, SourcedNote } from "../note-options.js";

const NUMERIC_DATE = /(?<![\d/.-])(\d\d?)([/-])(\d\d?)\2((?:19|2\d)?\d\d)(?![\d/-])/g;
// Further back than this, "15/5/40" is more likely a ventilator's settings than a date.
const MOST_YEARS_BACK = 10;

/** Whether a note's own dates are day first, as 23/11/2090 is. Undefined if none shows it, or they disagree. */
export function showsDayFirst({ text, date }: Pick<Note, "text" | "date">): boolean | undefined {
  const shown = new Set<boolean>();
  for (const [, first, , second, year] of text.matchAll(NUMERIC_DATE)) {
    const [low, high] = [Number(first), Number(second)].sort((a, b) => a - b);
    if (low < 1 || low > 12 || high <= 12 || high > 31) continue;
    const yearsBack = (Number.parseInt(date ?? today(), 10) - Number(year)) % 100;
    if (year.length === 4 || yearsBack <= MOST_YEARS_BACK) shown.add(Number(first) > 12);
  }
  return shown.size === 1 ? shown.has(true) : undefined;
}

const SAMPLE_NOTES = 500;
const SAMPLE_CHARACTERS = 2_000_000;
const AGREEMENT = 0.9;

/** Whether notes write the day first, as the dates in a sample's text show. Failing that, each note's own date decides. */
function inferOrder(sample: readonly SourcedNote[]): (sourced: SourcedNote) => boolean | undefined {
  const shown = sample.flatMap(({ note }) => showsDayFirst(note) ?? []);
  if (shown.length === 0) return ({ hasDayFirstDate }) => hasDayFirstDate;
  const share = shown.filter(Boolean).length / shown.length;
  const dayFirst = Math.max(share, 1 - share) >= AGREEMENT ? share >= AGREEMENT : undefined;
  return () => dayFirst;
}

/** Sets `dayFirst` on notes. A site writes dates one way, so the first notes of a table, or of loose files, decide for the rest. */
export async function* withDateOrder(
  notes: AsyncIterable<SourcedNote>,
  given?: DateOrder,
): AsyncGenerator<SourcedNote> {
  const stated = given === "dmy" || given === "mdy" ? () => given === "dmy" : undefined;
  let orderOf: ReturnType<typeof inferOrder> | undefined = stated;
  let source: string | undefined;
  let size = 0;
  const held: SourcedNote[] = [];
  function release(): SourcedNote[] {
    orderOf ??= inferOrder(held);
    for (const sourced of held) {
      const dayFirst = orderOf(sourced);
      if (dayFirst !== undefined) sourced.note.dayFirst = dayFirst;
    }
    return held.splice(0);
  }

  for await (const sourced of notes) {
    const next = holdsManyPatients(sourced.file) ? sourced.file.path : undefined;
    if (next !== source) {
      yield* release();
      [source, orderOf, size] = [next, stated, 0];
    }
    size += sourced.note.text.length;
    if (held.push(sourced) >= SAMPLE_NOTES || size >= SAMPLE_CHARACTERS || orderOf) yield* release();
  }
  yield* release();
}

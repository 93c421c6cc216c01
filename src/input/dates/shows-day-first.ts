import { today } from "../../text/day.js";
import type { Note } from "../note.js";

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

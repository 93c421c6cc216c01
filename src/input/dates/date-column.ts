import { placeInFile, RefusedError } from "../../platform/errors.js";
import type { RowPlace } from "../note.js";
import { DATE_ORDERS, type DateOrder } from "../note-options.js";
import { readNoteDate } from "./read-note-date.js";

export type ColumnDate = { date: string } | { fault: "unreadable" | "ambiguous" | "mixed" };

const ORDER_HINT = "say which with --date-order mdy, dmy or ymd";

export const DATE_FAULTS = {
  unreadable: "the date is not a whole calendar date that can be read; write it as YYYY-MM-DD, and not as a number",
  ambiguous: `the date can be read with day and month either way, and no other in the file settles it; ${ORDER_HINT}`,
  mixed: `the file has dates with the day first and dates with the month first; ${ORDER_HINT}`,
};

/** The dates of one file, which share one order of day and month. */
export class DateColumn {
  private orders: readonly DateOrder[];

  constructor(private readonly given?: DateOrder) {
    this.orders = given ? [given] : DATE_ORDERS;
  }

  /** Undefined until the dates have shown it. */
  get isDayFirst(): boolean | undefined {
    const [day, month] = [this.orders.includes("dmy"), this.orders.includes("mdy")];
    return day === month ? undefined : day;
  }

  /** Each date that is read rules out the orders that do not fit it, so an ambiguous one may be read again later. */
  read(written: string): ColumnDate {
    const readings = readNoteDate(written);
    if (typeof readings === "string") return { date: readings };
    if (!readings) return { fault: "unreadable" };
    // A two-digit year hardly ever comes first, unless hyphens mark the date as shortened ISO.
    const mayStartWithYear = this.given !== undefined || /^\s*\d\d-\d\d-/.test(written);
    const fitting = this.orders.filter((order) => readings[order] && (order !== "ymd" || mayStartWithYear));
    if (fitting.length === 0) return { fault: this.given || this.orders === DATE_ORDERS ? "unreadable" : "mixed" };
    this.orders = fitting;
    const [date, other] = new Set(fitting.map((order) => readings[order]));
    return date && !other ? { date } : { fault: "ambiguous" };
  }

  /** Reads a table's date, looking through all its rows if they must settle the order. Undefined if it is no date. */
  async settle(
    written: string,
    { file, line }: RowPlace,
    readRows: () => AsyncIterable<{ values: { date?: string } }>,
  ): Promise<string | undefined> {
    let reading = this.read(written);
    if ("fault" in reading && reading.fault === "ambiguous") {
      for await (const other of readRows()) {
        this.read(other.values.date ?? "");
        reading = this.read(written);
        if ("date" in reading) break;
      }
    }
    if ("date" in reading) return reading.date;
    if (reading.fault === "unreadable") return undefined;
    throw new RefusedError(`${placeInFile(file, line)}: ${DATE_FAULTS[reading.fault]}`);
  }
}

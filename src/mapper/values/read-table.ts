// Tables of results, found by their tokens, since an export may have turned their line breaks into spaces.

import type { Lab } from "../../ontology/labs.js";
import { readCalendarDate, readRelativeDate } from "../../text/read-date.js";
import { LINE_START, NUMBER, tokenSpan, WORD } from "../../text/tokenize.js";
import type { EventDate, Measurement, Mention } from "../mention.js";
import { clockEnd, RULES } from "./read-at.js";
import { readGroup } from "./read-group.js";
import { type Timing, timingAt } from "./read-timing.js";
import { readValue, type WrittenValue } from "./read-value.js";
import type { ResultLine, ResultPlace } from "./result-place.js";
import { toMeasurement } from "./to-measurement.js";
import { FLAGS } from "./value-words.js";

/** In tokens. */
const LONGEST_TABLE = 500;
const MOST_ROWS = 40;

/** The date at token `at`, with any time of day. */
function momentAt({ tokens, note }: ResultLine, at: number) {
  if (!note) return undefined;
  const { anchor } = note;
  const date =
    readCalendarDate(tokens, at, anchor, true) ??
    (anchor.isDated ? readRelativeDate(tokens, at, anchor.today) : undefined);
  if (!date || (date.lastToken === at && tokens.flags[at] & NUMBER)) return undefined;
  const { start, end } = tokenSpan(tokens, at, date.lastToken);
  const lastToken = clockEnd(tokens, date.lastToken + 1, true) ?? date.lastToken;
  const digits = tokens.text.slice(end, tokens.ends[lastToken]).trim().replace(":", "");
  const clock = /^\d{4}$/.test(digits) ? Number(digits) : undefined;
  return { date: { start, end, earliest: date.earliest, latest: date.latest }, clock, lastToken };
}

function skipRules({ tokens }: ResultLine, from: number): number {
  let at = from;
  while (RULES.has(tokens.hashes[at])) at++;
  return at;
}

export interface Column {
  date?: EventDate;
  /** On the 24-hour clock: 1430. */
  clock?: number;
  timing?: Timing;
}

/** The headings of a row's cells: the last run of dates, or of words such as "Admission" and "Discharge", before it. */
export function findColumns(place: ResultPlace, before: number): Column[] {
  let columns: Column[] = [];
  let run: Column[] = [];
  for (let at = Math.max(0, before - LONGEST_TABLE); at < before; at = skipRules(place, at + 1)) {
    const heading = momentAt(place, at) ?? timingAt(place, at, before);
    if (heading) run.push(heading);
    else if (run.length > 0) run = [];
    at = heading?.lastToken ?? at;
    if (run.length > 1) columns = run;
  }
  const isOvertaken = ({ date, clock = Infinity }: Column) =>
    columns.some((other) => other.date?.latest === date?.latest && (other.clock ?? -1) > clock);
  return columns.map((column) => (isOvertaken(column) ? { ...column, timing: "past" } : column));
}

/** One cell for each column from token `from`, or nothing if the row is shorter or longer. */
function readCells(line: ResultLine, from: number, columns: readonly Lab[][]) {
  const { tokens } = line;
  const cells: WrittenValue[][] = [];
  let at = from;
  for (const labs of columns) {
    if (at >= tokens.count || !(tokens.flags[at] & NUMBER) || (at > from && tokens.flags[at] & LINE_START))
      return undefined;
    const values = labs.length > 1 ? readGroup(tokens, at, tokens.count, labs) : [readValue(tokens, at, at + 1)];
    if (!values?.[0]) return undefined;
    cells.push(values as WrittenValue[]);
    at = skipRules(line, values[0].lastToken + 1);
    if (FLAGS.has(tokens.hashes[at])) at = skipRules(line, at + 1);
  }
  const hasMore = tokens.flags[at] & NUMBER && !(tokens.flags[at] & LINE_START) && !momentAt(line, at);
  return hasMore ? undefined : { cells, next: at };
}

/** The results under a row of names, for each of their tests: "Date WBC Hgb Plt" over "3/8 5.2 9.1 210". */
export function readRowsUnder(line: ResultLine, tests: readonly Mention[], labsIn: (test: Mention) => Lab[]) {
  const results = new Map<Mention, Measurement[][]>();
  const { tokens } = line;
  let first = tests.length - 1;
  while (first > 0 && skipRules(line, tests[first - 1].lastToken + 1) === tests[first].firstToken) first--;
  const header = tests.slice(Math.max(0, first));
  if (header.length < 2) return results;
  const columns = header.map(labsIn);
  let at = skipRules(line, header[header.length - 1].lastToken + 1);
  for (let rows = 0; rows < MOST_ROWS && columns.every(({ length }) => length > 0); rows++) {
    const moment =
      columns[0].length > 1 && readGroup(tokens, at, tokens.count, columns[0]) ? undefined : momentAt(line, at);
    const read = readCells(line, skipRules(line, (moment?.lastToken ?? clockEnd(tokens, at) ?? at - 1) + 1), columns);
    if (!read) break;
    for (const [column, test] of header.entries()) {
      const own = results.get(test) ?? columns[column].map((): Measurement[] => []);
      for (const [part, value] of read.cells[column].entries()) {
        const span = { start: test.start, end: tokens.ends[value.lastToken] };
        own[part].push({
          ...(toMeasurement(columns[column][part], value, span) ?? span),
          date: moment?.date,
          unordered: true,
        });
      }
      results.set(test, own);
    }
    at = read.next;
  }
  // Under a row of names that could not be read, the first number is not the last name's.
  const isUnread =
    results.size === 0 && header.length > 2 && !(tokens.flags[at] & WORD) && tokens.flags[at + 1] & NUMBER;
  if (isUnread) results.set(header[header.length - 1], []);
  return results;
}

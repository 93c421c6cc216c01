// Tables of results, found by their tokens, since an export may have turned their line breaks into spaces.

import type { Lab } from "../../ontology/labs.js";

import { readCalendarDate, readRelativeDate } from "../../text/read-date.js";
import { LINE_START, NUMBER, tokenSpan, WORD } from "../../text/tokenize.js";
import type { EventDate, Measurement, Mention } from "../mention.js";
import { clockEnd, RULES } from "./read-at.js";
import { readGroup } from "./read-group.js";
import { type Timing, timingAt } from "./read-timing.js";
import { readValue, type WrittenValue } from "./read-value.js";
import type { ResultPlace, Row } from "./result-place.js";
import { toMeasurement } from "./to-measurement.js";
import { FLAGS } from "./value-words.js";

/** In tokens. */
const LONGEST_TABLE = 500;
const MOST_ROWS = 40;

/** The date at token `at`, with any time of day. */
function momentAt({ tokens, note }: Row, at: number) {
  if (!note) return undefined;
  const { anchor } = note;
  const date =
    readCalendarDate(tokens, at, anchor, true) ??
    (anchor.isDated ? readRelativeDate(tokens, at, anchor.today) : undefined);
  if (!date || (date.lastToken === at && tokens.flags[at] & NUMBER)) return undefined;
  const { start, end } = tokenSpan(tokens, at, date.lastToken);
  const lastToken = clockEnd(tokens, date.lastToken + 1, true) ?? date.lastToken;
  return { date: { start, end, earliest: date.earliest, latest: date.latest }, lastToken };
}

function skipRules({ tokens }: Row, from: number): number {
  let at = from;
  while (RULES.has(tokens.hashes[at])) at++;
  return at;
}

interface Column {
  date?: EventDate;
  timing?: Timing;
}

/** The headings of a row's cells: the last run of dates, or of words such as "Admission" and "Discharge", before it. */
export function findColumns(place: ResultPlace, before: number): Column[] {
  const whole = { ...place, limit: before };
  let columns: Column[] = [];
  let run: Column[] = [];
  for (let at = Math.max(0, before - LONGEST_TABLE); at < before; at = skipRules(place, at + 1)) {
    const heading = momentAt(place, at) ?? timingAt(whole, at);
    if (heading) [run, at] = [[...run, heading], heading.lastToken];
    else run = [];
    if (run.length > 1) columns = run;
  }
  return columns;
}

/** One cell for each column from token `from`, or nothing if the row is shorter or longer. */
function readCells(row: Row, from: number, columns: readonly Lab[][]) {
  const { tokens } = row;
  const cells: WrittenValue[][] = [];
  let at = from;
  for (const labs of columns) {
    if (at >= tokens.count || !(tokens.flags[at] & NUMBER) || (at > from && tokens.flags[at] & LINE_START))
      return undefined;
    const values = labs.length > 1 ? readGroup(tokens, at, tokens.count, labs) : [readValue(tokens, at, at + 1)];
    if (!values?.[0]) return undefined;
    cells.push(values as WrittenValue[]);
    at = skipRules(row, values[0].lastToken + 1);
    if (FLAGS.has(tokens.hashes[at])) at = skipRules(row, at + 1);
  }
  const hasMore = tokens.flags[at] & NUMBER && !(tokens.flags[at] & LINE_START) && !momentAt(row, at);
  return hasMore ? undefined : { cells, next: at };
}

/** The results under a row of names, for each of their tests: "Date WBC Hgb Plt" over "3/8 5.2 9.1 210". */
export function readRowsUnder(row: Row, tests: readonly Mention[], labsIn: (test: Mention) => Lab[]) {
  const results = new Map<Mention, Measurement[][]>();
  const { tokens } = row;
  let first = tests.length - 1;
  while (first > 0 && skipRules(row, tests[first - 1].lastToken + 1) === tests[first].firstToken) first--;
  const header = tests.slice(Math.max(0, first));
  if (header.length < 2) return results;
  const columns = header.map(labsIn);
  let at = skipRules(row, header[header.length - 1].lastToken + 1);
  for (let rows = 0; rows < MOST_ROWS && columns.every(({ length }) => length > 0); rows++) {
    const moment =
      columns[0].length > 1 && readGroup(tokens, at, tokens.count, columns[0]) ? undefined : momentAt(row, at);
    const read = readCells(row, skipRules(row, (moment?.lastToken ?? clockEnd(tokens, at) ?? at - 1) + 1), columns);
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

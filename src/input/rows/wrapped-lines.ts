import { shapeOf } from "../../platform/tables/csv-rows.js";
import type { TableRow } from "../../platform/tables/table-row.js";
import { cellValue } from "../cell-value.js";
import { readNoteDate } from "../dates/read-note-date.js";

// In a table without quotes, a note's second line is read as a row, and "he has HIV, cirrhosis" as a patient and a note.

export const WRAPPED =
  "the line seems to be a piece of a longer cell; put quotes round cells that hold line breaks or the separator";

export interface CheckedRow<Column extends string> extends TableRow<Column> {
  /**
   * Set where the line continues the row above. Its cells are then note text, and must not be shown. It lists the patient
   * of that row (undefined if unknown), and the line's own patient if it could be a row after all.
   */
  affectedPatients?: (string | undefined)[];
}

/** The first rows show what the table's ids are like. */
const SAMPLE_ROWS = 50;
/** From this length on, ids may be hashes, each with a shape of its own. */
const RANDOM_ID = 8;

const wordsIn = (id: string) => id.split(/\s+/).length;
const hasDigit = (id: string) => /\d/.test(id);
const textColumn = ({ header }: TableRow<string>) => header.positions.text ?? header.names.length - 1;

function isSpacedLikeProse(row: TableRow<string>, start = /^ \S/): boolean {
  const last = Math.max(textColumn(row), row.header.positions.patient ?? 0);
  return row.cells.some((cell, at) => at > 0 && at <= last && start.test(cell));
}

/** Undefined where the row has no date. */
function isDateReadable({ values }: TableRow<string>): boolean | undefined {
  return cellValue(values.date) === undefined ? undefined : readNoteDate(values.date) !== undefined;
}

const isBroken = (row: TableRow<string>) =>
  row.cells.length !== row.header.names.length || isDateReadable(row) === false;

/** Says how a row's ids and spacing differ from the sample's. */
function createComparer(sample: readonly TableRow<string>[]) {
  const whole = sample.filter((row) => row.cells.length > textColumn(row) && isDateReadable(row) !== false);
  const tight = whole.filter((row) => !isSpacedLikeProse(row));
  // A table that was typed by hand may have a space after every comma.
  const usual = tight.length > 0 ? tight : whole;
  const columns = ["patient", "id"].flatMap((column) => {
    const ids = usual.flatMap(({ values }) => cellValue(values[column]) ?? []);
    if (ids.length === 0) return [];
    const numbered = ids.filter(hasDigit);
    // Pieces of text may outnumber the rows, but the first row is seldom one.
    const isNumbered = hasDigit(ids[0]) || numbered.length * 2 >= ids.length;
    const lengths = (isNumbered ? numbered : ids).map(wordsIn).sort((a, b) => a - b);
    const [shapes, sizes] = [new Set(numbered.map(shapeOf)), new Set(numbered.map(({ length }) => length))];
    return { column, isNumbered, shapes, sizes, words: lengths[(lengths.length - 1) >> 1] };
  });
  return (row: TableRow<string>) => {
    const idAnomalies = columns.map(({ column, isNumbered, words }) => {
      const id = cellValue(row.values[column]);
      if (id === undefined) return 0;
      const extra = Math.max(0, wordsIn(id) - words);
      // A name may well be longer than the others. A record number may not.
      return isNumbered ? extra + Number(!hasDigit(id)) : Number(extra > 0) + Number(extra > 3);
    });
    const [first] = columns;
    const id = (first && cellValue(row.values[first.column])) ?? "";
    const isRandom = id.length >= RANDOM_ID && hasDigit(id) && first.sizes.has(id.length);
    return {
      anomalies: Math.max(0, ...idAnomalies),
      isSpaced: tight.length > 0 && isSpacedLikeProse(row),
      hasUsualShape: first?.isNumbered && id !== "" ? first.shapes.has(shapeOf(id)) || isRandom : undefined,
      hasUsualSize: first?.sizes.has(id.length),
    };
  };
}

/** Marks the lines that only continue the text of the row above, after a line break in an unquoted cell. */
export async function* markWrappedLines<Column extends string>(
  rows: AsyncIterable<TableRow<Column>>,
): AsyncGenerator<CheckedRow<Column>> {
  const held: TableRow<Column>[] = [];
  let compare: ReturnType<typeof createComparer> | undefined;
  let above: TableRow<string> | undefined;
  let followsContinuation = false;

  function isContinuation(row: TableRow<string>): boolean {
    const { patient, id, text } = row.header.positions;
    // A row that ends in a closing quote has no more lines.
    const isCutShort = above?.isUnquoted || textColumn(row) < row.header.names.length - 1;
    if (!row.isUnquoted || !isCutShort || (isDateReadable(row) && !row.values.date.startsWith(" "))) return false;
    if (text !== undefined && row.cells.length <= Math.max(text, patient ?? 0, id ?? 0)) return true;
    if ((patient ?? id) === undefined || !compare) return false;
    const { anomalies, isSpaced, hasUsualShape } = compare(row);
    const isAboveUnfinished = text !== undefined && !/[.!?]\W*$/.test(above?.values.text ?? ".");
    // "Seen in / 2019, when he had" goes on in lower case.
    if (hasUsualShape && anomalies === 0 && !followsContinuation && isDateReadable(row) !== false)
      return isSpaced && isAboveUnfinished && !isDateReadable(row) && isSpacedLikeProse(row, /^ \p{Ll}/u);
    // One sign may be chance.
    const signs = anomalies + (isSpaced ? 1 + Number(isAboveUnfinished || hasUsualShape === false) : 0);
    return signs > 0 && signs + Number(isBroken(row)) + Number(followsContinuation) > 1;
  }

  function mark(row: TableRow<Column>): CheckedRow<Column> {
    const { patient = Infinity, text } = (row as TableRow<string>).header.positions;
    // Where the note comes first, its last line is a whole row.
    const isLastLine = followsContinuation && text === 0 && row.isUnquoted;
    followsContinuation = isContinuation(row);
    if (followsContinuation) {
      const isFromAbove = patient < textColumn(row) && !above?.fault;
      const { anomalies, hasUsualShape, hasUsualSize } = compare?.(row) ?? {};
      const own =
        anomalies === 0 && hasUsualShape && hasUsualSize && row.cells.length > textColumn(row)
          ? (row as TableRow<string>).values.patient
          : "";
      return {
        ...row,
        affectedPatients: [isFromAbove ? above?.values.patient : undefined, ...(own ? [own] : [])],
      };
    }
    above = row;
    return isLastLine ? { ...row, fault: row.fault ?? WRAPPED } : row;
  }

  function release(): CheckedRow<Column>[] {
    compare ??= createComparer(held);
    return held.splice(0).map(mark);
  }

  try {
    for await (const row of rows) {
      if (compare) yield mark(row);
      else if (held.push(row) === SAMPLE_ROWS) yield* release();
    }
  } catch (error) {
    // The rows before a break in the file are kept.
    yield* release();
    throw error;
  }
  yield* release();
}

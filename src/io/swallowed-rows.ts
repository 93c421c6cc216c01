import { isFilled } from "./table-row.js";

// An export that quotes nothing may have one note that starts with " and a later one that ends 5'10". To a CSV parser
// all between is one cell. What gives it away is that the cell's lines have ids and dates where the table has them.

/** How much a line looks like a row. It is `like` one by a single id, and `unmistakable` by a date or a second id. */
const [UNLIKE, WIDE_ENOUGH, LIKE, UNMISTAKABLE] = [0, 1, 2, 3];

const DATE = /^\d{1,4}[-/.]\w{1,9}[-/.]\d{2,4}\b/;
const CODE = /^(?=.*\d)\S{1,64}(?: \S{1,64})?$/;
const LONGEST_KEY = 80;

function kindOf(cell: string): "date" | "code" | undefined {
  return cell.length > LONGEST_KEY ? undefined : DATE.test(cell) ? "date" : CODE.test(cell) ? "code" : undefined;
}

/** As "P99" and "P100" are, and "1001" and a list's "1" are not. */
const areOfOneSeries = (a: string, b: string) => Math.abs(a.length - b.length) <= 1 && /^\d/.test(a) === /^\d/.test(b);

/** `text` is the column that may have swallowed rows. Its own separators shift the cells after it. */
function likeness(line: string[], row: string[], { width, text }: { width: number; text: number }): number {
  if (line.length < width) return UNLIKE;
  let [keys, fitting, best] = [0, 0, WIDE_ENOUGH];
  for (let column = 0; column < width; column++) {
    if (column === text) continue;
    const [cell, model] = [line, row].map((cells) => cells.at(column < text ? column : column - width)?.trim() ?? "");
    const kind = kindOf(model);
    if (!kind || cell === "") continue;
    keys++;
    if (kindOf(cell) !== kind) continue;
    fitting++;
    if (kind === "date" || fitting > 1) best = UNMISTAKABLE;
    else if (areOfOneSeries(cell, model)) best = Math.max(best, LIKE);
  }
  return fitting * 2 < keys ? UNLIKE : best;
}

export interface QuotedRecord {
  /** As it is in the file. */
  written: Buffer;
  /** As parsed. Absent where the quote is never closed. */
  cells?: string[];
  /** The file has shown that it quotes cells on purpose. */
  isQuoting: boolean;
}

/**
 * Whether a record of several lines is really several rows. It gives each line's cells where all are plainly rows,
 * "doubtful" where only some may be, and undefined for an ordinary quoted cell.
 */
export function findSwallowedRows(
  { written, cells, isQuoting }: QuotedRecord,
  { delimiter, width }: { delimiter: string; width: number },
): string[][] | "doubtful" | undefined {
  // Notes are full of commas and semicolons, but with a space after them, or within "150,000".
  const isInProse = /[,;]/.test(delimiter);
  const separator = isInProse ? new RegExp(`${delimiter}(?! ${width === 2 ? "|\\d{3}\\b" : ""})`) : delimiter;
  if (width < 2 || cells?.every((cell) => !/[\r\n]/.test(cell) || cell.split(separator, 2).length < 2))
    return undefined;
  const lines = written
    .toString()
    .replace(/(?:\r\n?|\n)$/, "")
    .split(/\r\n?|\n/)
    .map((line) => line.split(separator));
  const row = cells ?? lines[0];
  const text = row.findIndex((cell) => (cells ? /[\r\n]/.test(cell) : cell.startsWith('"')));
  const filled = lines.filter((line) => line.some(isFilled));
  const scores = filled.map((line) => likeness(line, row, { width, text }));
  // A note in the last column starts on a whole row, and one in the first ends on one.
  const others = scores.slice(text === width - 1 ? 1 : 0, text === 0 ? -1 : undefined);
  const needed = isQuoting ? UNMISTAKABLE : isInProse ? LIKE : WIDE_ENOUGH;
  if (others.length > 0 && others.every((score) => score < needed)) return undefined;
  if (!isInProse && !isQuoting && scores.every((score) => score >= LIKE)) return lines;
  return others.length > 0 ? "doubtful" : undefined;
}

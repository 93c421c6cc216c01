import { isFilled } from "./table-row.js";

// An export that quotes nothing may have one note that starts with " and a later one that ends 5'10". To a CSV parser
// all between is one cell. What gives it away is that the cell's lines have ids and dates where the table has them.

/**
 * How much a line looks like a row. WIDE_ENOUGH: it has enough cells. MAY_BE: its first id has the shape of the table's
 * ids, or the table has none. LIKE: that id is of the same series, or another cell fits too. UNMISTAKABLE: both.
 */
const [UNLIKE, WIDE_ENOUGH, MAY_BE, LIKE, UNMISTAKABLE] = [0, 1, 2, 3, 4];

const DATE = /^\d{1,4}[-/.]\w{1,9}[-/.]\d{2,4}\b/;
const CODE = /^(?=.*\d)\S{1,64}(?: \S{1,64})?(?<![.):])$/;
const LONGEST_KEY = 80;
/** From this length on, an id's letters may be random. */
const LONG_ID = 6;

/** "E-1234" and "MR-7" are both "a-9". */
export const shapeOf = (id: string): string => id.replace(/\p{L}+/gu, "a").replace(/\d+/g, "9");

function kindOf(cell: string): "date" | "code" | undefined {
  return cell.length > LONGEST_KEY ? undefined : DATE.test(cell) ? "date" : CODE.test(cell) ? "code" : undefined;
}

/** "P99" is of one series with "P100", and of one shape with "B12". */
function likenessOfIds(a: string, b: string): number {
  const areLong = Math.min(a.length, b.length) >= LONG_ID;
  if (Math.abs(a.length - b.length) <= 1 && (areLong || a.replace(/\d/g, "") === b.replace(/\d/g, ""))) return LIKE;
  return areLong || shapeOf(a) === shapeOf(b) ? MAY_BE : WIDE_ENOUGH;
}

/** `text` is the column that may have swallowed rows. Its own separators shift the cells after it. */
function likeness(line: string[], row: string[], { width, text }: { width: number; text: number }): number {
  if (line.length < width) return UNLIKE;
  let score: number | undefined;
  for (let column = 0; column < width; column++) {
    if (column === text) continue;
    const [cell, model] = [line, row].map((cells) => cells.at(column < text ? column : column - width)?.trim() ?? "");
    const kind = kindOf(model);
    if (!kind || cell === "") continue;
    const fits = kindOf(cell) === kind;
    if (score === undefined) score = !fits ? UNLIKE : kind === "date" ? LIKE : likenessOfIds(cell, model);
    else if (fits) score++;
    if (score < MAY_BE || score === UNMISTAKABLE) break;
  }
  return score ?? MAY_BE;
}

export interface QuotedRecord {
  /** As it is in the file. */
  written: Buffer;
  /** As parsed. Absent where the quote is never closed. */
  cells?: string[];
  /** The parser could not pair its quotes. */
  isUnpaired: boolean;
  /** The file has shown that it quotes cells on purpose. */
  isQuoting: boolean;
}

/**
 * Whether a record of several lines is really several rows. It gives each line's cells where all are plainly rows,
 * "doubtful" where they may be, and undefined for an ordinary quoted cell.
 */
export function findSwallowedRows(
  { written, cells, isUnpaired, isQuoting }: QuotedRecord,
  { delimiter, width }: { delimiter: string; width: number },
): string[][] | "doubtful" | undefined {
  // Notes are full of commas and semicolons, but with a space after them, or within "150,000".
  const isInProse = /[,;]/.test(delimiter);
  const isSpaced = cells?.slice(1).some((cell) => /^ \d\S*$/.test(cell));
  const separator =
    isInProse && !isSpaced ? new RegExp(`${delimiter}(?! ${width === 2 ? "|\\d{3}\\b" : ""})`) : delimiter;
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
  const ending = lines.at(-1)?.at(text - width) ?? "";
  if (isUnpaired || /\d['’] ?[\d.]+"$/.test(ending)) {
    if (!isInProse && !isQuoting && scores.every((score) => score >= LIKE)) return lines;
    return others.some((score) => score >= (isInProse || isQuoting ? MAY_BE : WIDE_ENOUGH)) ? "doubtful" : undefined;
  }
  // The quotes are in order, and a note may well hold a table of its own. No stray quote stands round an id.
  if (text > 0 && lines[0][0].startsWith('"')) return undefined;
  const mayBeInches = !isQuoting && /\d"$/.test(ending);
  const endsInRow = (others.at(-1) ?? UNLIKE) >= (isQuoting ? UNMISTAKABLE : mayBeInches && !isInProse ? MAY_BE : LIKE);
  return endsInRow || (mayBeInches && others.includes(UNMISTAKABLE)) ? "doubtful" : undefined;
}

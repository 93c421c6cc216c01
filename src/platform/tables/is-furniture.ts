import { plainName } from "./match-columns.js";
import type { RawRow } from "./table-row.js";

const SUMMARY = /^(?:(?:grand |sub-? ?)?totals?(?: (?:count|rows|records|patients))?|sum|count|average|mean):?$/i;
const FIGURE = /^[-+\d\s.,'%]*$|^\d[.,]\d+e[-+]\d+$/i;
// Under a header in Markdown or a SQL client's output, and round text copied from Markdown.
const RULE = /^(?::?[-=]{2,}[-=+ ]*:?|```\w*)$/;
const SQL_FOOTER = /^(?:\(\d+ rows?(?: affected)?\)|\d+ rows? selected\.?|completion time: \d.*)$/i;
const LONGEST = 200;

/** Whether a row is no record: empty, a rule, a total, a SQL client's footer, or the header again in files that were joined. */
export function isFurniture({ cells, header }: RawRow<string>): boolean {
  const at = cells.findIndex((cell) => /\S/.test(cell));
  if (at < 0) return true;
  const first = cells[at].trim();
  if (first.length > LONGEST) return false;
  const restAre = (test: (cell: string, column: number) => boolean) =>
    cells.every((cell, column) => column <= at || cell.trim() === "" || test(cell.trim(), column));
  if (RULE.test(first) || SQL_FOOTER.test(first)) return restAre((cell) => RULE.test(cell));
  if (SUMMARY.test(first)) return restAre((cell) => FIGURE.test(cell));
  // A joined file's byte order mark keeps the quotes on its first name.
  const isName = (cell: string, column: number) => plainName(cell) === plainName(header.names[column] ?? "");
  return first.includes(header.names[at] || "\n") && isName(first, at) && restAre(isName);
}

/** A whole number as "50,000". The first `toLocaleString` would add 10 ms to every start. */
export const formatCount = (count: number): string => String(count).replace(/\B(?=(?:\d{3})+$)/g, ",");

/** "1 patient", "50,000 patients". */
export function counted(count: number, thing: string): string {
  return `${formatCount(count)} ${thing}${count === 1 ? "" : "s"}`;
}

/** "a, b and 3 more". */
export function listFirst(names: readonly string[], most: number): string {
  return names.slice(0, most).join(", ") + (names.length > most ? ` and ${names.length - most} more` : "");
}

/** A library option's name on the command line: `ragDepth` is `--rag-depth`. */
export const flagOf = (option: string): string =>
  `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** Lines up rows for a terminal, under a ruled header. Columns that hold only numbers are aligned right. */
export function formatTable(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const table = [header, ...rows].map((row) => header.map((_, at) => printable(String(row[at] ?? ""))));
  const widths = header.map((_, at) => table.reduce((widest, row) => Math.max(widest, row[at].length), 0));
  const isNumeric = header.map((_, at) => table.slice(1).every((row) => /^[-\d.,%]*$/.test(row[at])));
  const align = (cell: string, at: number) => (isNumeric[at] ? cell.padStart(widths[at]) : cell.padEnd(widths[at]));
  const [top, ...body] = table.map((row) => row.map(align).join("  ").trimEnd());
  return [top, widths.map((width) => "-".repeat(width)).join("  "), ...body].join("\n");
}

/** Users' text on one line, with nothing that a terminal would obey. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]+/gu, " ");
}

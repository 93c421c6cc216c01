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

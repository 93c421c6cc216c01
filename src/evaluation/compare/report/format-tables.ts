import { csvRows } from "../../../platform/tables/format-csv.js";
import { formatTable, printable } from "../../../platform/tables/format-table.js";
import type { Comparison } from "../comparison.js";
import {
  type Cell,
  cellText,
  comparisonCautions,
  comparisonTables,
  describeMethod,
  isNumeric,
  type Table,
} from "./comparison-tables.js";

const notesOn = (comparison: Comparison): string[] => [describeMethod(comparison), ...comparisonCautions(comparison)];

/** For a terminal. The long table by criterion or type is left to the files. */
export function formatComparison(comparison: Comparison): string {
  const tables = comparisonTables(comparison)
    .filter(({ name }) => name !== "groups")
    .map(
      ({ title, header, rows }) =>
        `${title}\n${formatTable(
          header,
          rows.map((row) => row.map(cellText)),
        )}`,
    );
  return [printable(comparison.title), ...tables, notesOn(comparison).map(printable).join("\n")].join("\n\n");
}

/** An interval's ends get columns of their own, and nothing is rounded further. */
export function csvTable({ header, rows }: Table): string {
  const names = header.flatMap((name, at) =>
    typeof rows[0][at] === "object" ? [name, `${name} low`, `${name} high`] : name,
  );
  const spread = (cell: Cell) => (typeof cell === "object" ? [cell.value, cell.low, cell.high] : [cell]);
  return csvRows([
    names.map((name) => name.toLowerCase().replaceAll(" ", "_")),
    ...rows.map((row) => row.flatMap(spread)),
  ]);
}

const markdownText = (text: string): string => printable(text).replace(/[\\`*_[\]<>|&~$#@]|:(?=\/)/g, "\\$&");

export function markdownTables(comparison: Comparison): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const tables = comparisonTables(comparison).map((table) => {
    const [top, ...body] = [table.header, ...table.rows].map((row) => line(row.map(cellText).map(markdownText)));
    const rule = line(table.header.map((_, at) => (isNumeric(table, at) ? "--:" : "---")));
    return [`## ${table.title}\n`, top, rule, ...body].join("\n");
  });
  return `${[`# ${markdownText(comparison.title)}`, ...notesOn(comparison).map(markdownText), ...tables].join("\n\n")}\n`;
}

const LATEX_NAMES: Record<string, string> = {
  "\\": "backslash",
  "~": "asciitilde",
  "^": "asciicircum",
  "<": "less",
  ">": "greater",
  "|": "bar",
};

function latexText(text: string): string {
  return (
    printable(text)
      .replace(/[\\~^<>|{}$&#_%]/g, (mark) => (mark in LATEX_NAMES ? `\\text${LATEX_NAMES[mark]}{}` : `\\${mark}`))
      // The line break or rule before a row would take these as its own argument.
      .replace(/^\s*[[*]/, "{}$&")
  );
}

/** They need the booktabs package. */
export function latexTables(comparison: Comparison): string {
  const tables = comparisonTables(comparison).map((table) => {
    const [top, ...body] = [table.header, ...table.rows].map(
      (row) => `${row.map(cellText).map(latexText).join(" & ")} \\\\`,
    );
    const columns = table.header.map((_, at) => (isNumeric(table, at) ? "r" : "l")).join("");
    return [
      "\\begin{table}\n\\centering\\footnotesize",
      `\\caption{${latexText(`${comparison.title}. ${table.title}.`)}}`,
      `\\begin{tabular}{${columns}}\n\\toprule\n${top}\n\\midrule`,
      ...body,
      "\\bottomrule\n\\end{tabular}\n\\end{table}",
    ].join("\n");
  });
  const comments = ["Needs \\usepackage{booktabs}.", ...notesOn(comparison)].map((note) => `% ${printable(note)}`);
  return `${[comments.join("\n"), ...tables].join("\n\n")}\n`;
}

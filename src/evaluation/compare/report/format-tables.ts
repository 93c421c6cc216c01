import { formatTable, printable } from "../../../platform/format.js";
import { csvRows } from "../../../platform/tables/format-csv.js";
import type { Estimate, EstimatedScore } from "../bootstrap.js";
import type { ArmResult, Comparison } from "../comparison.js";
import { STAGES } from "../stage.js";

export type Cell = string | number | Estimate | undefined;

export interface Table {
  /** The name of its CSV file, without the ending. */
  name: string;
  title: string;
  header: string[];
  rows: Cell[][];
}

const FEW_UNITS = 50;

export const tokensOf = ({ usage }: ArmResult): number => usage.promptTokens + usage.replyTokens;

const round = (value: number, digits: number): number => Number(value.toFixed(digits));

export function cellText(cell: Cell): string {
  if (typeof cell === "number") return cell.toLocaleString("en-US", { maximumFractionDigits: 4 });
  if (typeof cell !== "object") return cell ?? "";
  const [value, low, high] = [cell.value, cell.low, cell.high].map((each) => round(each, 3).toFixed(3));
  return `${value} (${low} to ${high})`;
}

export const isNumeric = ({ rows }: Table, column: number): boolean =>
  rows.every((row) => typeof row[column] !== "string");

/** Leaves out the columns that no row fills. */
function table(name: string, title: string, rows: Record<string, Cell>[]): Table {
  const header = Object.keys(rows[0] ?? {}).filter((key) => rows.some((row) => row[key] !== undefined));
  return { name, title, header, rows: rows.map((row) => header.map((key) => row[key])) };
}

const scoreCells = ({ precision, recall, f1 }: EstimatedScore) => ({ Precision: precision, Recall: recall, F1: f1 });

/** What every output shows, so that none can differ from another. */
export function comparisonTables({ arms, differences, group }: Comparison): Table[] {
  const scores = arms.map((arm) => ({ Arm: arm.name, ...scoreCells(arm.overall), "Macro F1": arm.macroF1 }));
  const gaps = differences.map(({ arm, against, f1, p, finding }) => ({
    Arm: arm,
    Against: against,
    "F1 difference": f1,
    "Adjusted p": round(p, 4),
    Finding: finding,
  }));
  const costs = arms.map(({ name, model, usage, seconds, failures }) => ({
    Arm: name,
    Model: model?.name,
    Calls: usage.calls,
    "Prompt tokens": usage.promptTokens,
    "Reply tokens": usage.replyTokens,
    Seconds: seconds && round(seconds, 1),
    Failures: failures,
  }));
  const seen = STAGES.filter((stage) => arms.some(({ stages }) => stages[stage] > 0));
  const stages = arms.map(({ name, stages: counts }) => ({
    Arm: name,
    Misses: seen.reduce((sum, stage) => sum + counts[stage], 0),
    ...Object.fromEntries(seen.map((stage) => [stage[0].toUpperCase() + stage.slice(1), counts[stage]])),
  }));
  const groups = arms
    .flatMap(({ name, groups: own }) => own.map((score) => ({ name, score })))
    .sort((a, b) => a.score.group.localeCompare(b.score.group, "en"))
    .map(({ name, score }) => ({ [group]: score.group, Arm: name, ...scoreCells(score) }));
  return [
    table("scores", "Scores", scores),
    table("differences", "Paired differences", gaps),
    table("costs", "Tokens, time and failures", costs),
    table("stages", "Misses by stage", stages),
    table("groups", `Scores by ${group.toLowerCase()}`, groups),
  ].filter(({ rows }) => rows.length > 0);
}

export function describeMethod({ description, size, units, resamples }: Comparison): string {
  return (
    `${description} Brackets hold 95% intervals, from ${cellText(resamples)} resamples of the ${cellText(size)} ${units}. ` +
    "A difference is within noise unless its interval excludes 0 and a paired permutation test, adjusted for the number of pairs, gives p under 0.05."
  );
}

/** What a reader must know before trusting the tables. */
export function comparisonCautions({ size, units, arms }: Comparison): string[] {
  const failed = arms.filter(({ failures }) => failures > 0).map(({ name }) => `"${name}"`);
  return [
    size < FEW_UNITS && `With only ${size} ${units}, the intervals are too narrow. The permutation test still holds.`,
    failed.length > 0 && `Failures count as wrong answers, and lower the scores of ${failed.join(", ")}.`,
  ].filter((caution) => caution !== false);
}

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

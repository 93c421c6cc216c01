import { rmSync } from "node:fs";
import { join } from "node:path";
import type { TopLevelSpec } from "vega-lite";
import type { ResultFolder } from "../../../engine/folder/result-folder.js";
import { type Html, html } from "../../../engine/pages/html.js";
import { htmlPage } from "../../../engine/pages/html-page.js";
import { RefusedError } from "../../../platform/errors.js";
import { jsonFile } from "../../../platform/json.js";
import { importOptional } from "../../../platform/optional-packages.js";
import type { Comparison } from "../comparison.js";
import {
  cellText,
  comparisonCautions,
  comparisonTables,
  csvTable,
  describeMethod,
  isNumeric,
  latexTables,
  markdownTables,
  type Table,
  tokensOf,
} from "./format-tables.js";

interface Plot {
  /** The file name, without its ending. */
  name: string;
  title: string;
  svg: string;
}

const NEEDED = { purpose: "Plotting", packages: ["vega", "vega-lite"] };
const ACCENT = "#1b5e85";
const INK = "#1d2733";

const PLOT_STYLE = {
  background: "white",
  padding: 12,
  config: {
    font: "system-ui, sans-serif",
    view: { stroke: null },
    axis: {
      labelFontSize: 12,
      titleFontSize: 12,
      labelLimit: 280,
      labelColor: INK,
      gridColor: "#e8ecf0",
      domain: false,
      ticks: false,
      labelPadding: 8,
    },
    point: { filled: true, size: 70, opacity: 1, color: ACCENT },
    rule: { strokeWidth: 2, color: ACCENT },
    text: { fontSize: 12, color: INK },
  },
} as const;

const score = (field: string) =>
  ({
    field,
    type: "quantitative",
    title: "F1, with its 95% interval",
    scale: { zero: false, nice: true },
    axis: { tickCount: 6 },
  }) as const;

const BY_ARM = { field: "arm", type: "nominal", sort: null, title: null } as const;

function specsOf({ arms, size, units }: Comparison): (Omit<Plot, "svg"> & { spec: TopLevelSpec })[] {
  const values = arms.map((arm) => ({ arm: arm.name, ...arm.overall.f1, tokens: tokensOf(arm) / size }));
  const byArm: TopLevelSpec = {
    ...PLOT_STYLE,
    data: { values },
    width: 360,
    height: Math.max(36 * arms.length, 240),
    encoding: { y: BY_ARM },
    layer: [
      { mark: "rule", encoding: { x: score("low"), x2: { field: "high" } } },
      { mark: "point", encoding: { x: score("value") } },
      {
        mark: { type: "text", dy: -12 },
        encoding: { x: score("value"), text: { field: "value", type: "quantitative", format: ".3f" } },
      },
    ],
  };
  const title = `Tokens per ${units.replace(/s$/, "")}`;
  const byTokens: TopLevelSpec = {
    ...PLOT_STYLE,
    data: { values },
    width: 360,
    height: 240,
    encoding: { x: { field: "tokens", type: "quantitative", title, axis: { tickCount: 5 } } },
    layer: [
      { mark: { type: "rule", opacity: 0.5 }, encoding: { y: score("low"), y2: { field: "high" } } },
      {
        mark: "point",
        encoding: {
          y: score("value"),
          shape: BY_ARM,
          color: { ...BY_ARM, legend: { labelFontSize: 12, labelLimit: 280 } },
        },
      },
    ],
  };
  const first = { name: "f1", title: "F1 by arm", spec: byArm };
  return values.some(({ tokens }) => tokens > 0)
    ? [first, { name: "f1-tokens", title: "F1 against tokens", spec: byTokens }]
    : [first];
}

/** Static SVG, in which Vega escapes the arms' names. There is no plot against tokens where none were spent. */
async function drawPlots(comparison: Comparison): Promise<Plot[]> {
  const { View, parse } = await importOptional<typeof import("vega")>("vega", NEEDED);
  const { compile } = await importOptional<typeof import("vega-lite")>("vega-lite", NEEDED);
  return Promise.all(
    specsOf(comparison).map(async ({ spec, ...plot }) => ({
      ...plot,
      svg: await new View(parse(compile(spec).spec), { renderer: "none" }).toSVG(),
    })),
  );
}

const STYLE = `
.plots { display: flex; flex-wrap: wrap; gap: 1rem; }
.plots figure { flex: 1 1 26rem; margin: 0; }
.plots figcaption { font-weight: 600; }
.plots svg { max-width: 100%; height: auto; }
td.number { white-space: nowrap; }
`;

function tableSection(table: Table): Html {
  const align = (at: number) => (isNumeric(table, at) ? "number" : "");
  const cell = (value: Table["rows"][0][0], at: number) => {
    const [, main, interval] = (typeof value === "object" && /^(\S+) (.+)$/.exec(cellText(value))) || [];
    return html`<td class="${align(at)}">${interval ? html`${main} <span class="quiet">${interval}</span>` : cellText(value)}</td>`;
  };
  return html`<h2>${table.title}</h2>
<div class="card scroll" tabindex="0" role="region" aria-label="${table.title}"><table>
<thead><tr>${table.header.map((name, at) => html`<th scope="col" class="${align(at)}">${name}</th>`)}</tr></thead>
<tbody>${table.rows.map((row) => html`<tr>${row.map(cell)}</tr>\n`)}</tbody>
</table></div>`;
}

function comparisonPage(comparison: Comparison, plots: readonly Plot[]): string {
  const figures = plots.map(
    ({ title, svg }) => html`<figure class="card"><figcaption>${title}</figcaption>${{ markup: svg }}</figure>`,
  );
  const body = html`<p class="quiet">${describeMethod(comparison)}</p>
${comparisonCautions(comparison).map((caution) => html`<p class="notice">${caution}</p>`)}
<div class="plots">${figures}</div>
${comparisonTables(comparison).map(tableSection)}`;
  return htmlPage({ title: comparison.title, body, style: STYLE, withoutText: true });
}

const FORMAT_VERSION = 1;
const PAGE = "comparison.html";
/** Not every comparison has these, and an earlier one's must not pass for this one's. */
const OCCASIONAL = ["differences.csv", "groups.csv", "f1.svg", "f1-tokens.svg"];

/** Writes the tables, plots and page, and gives the page's path. */
export async function writeComparison(
  comparison: Comparison,
  { folder, onWarning }: { folder: ResultFolder; onWarning: (message: string) => void },
): Promise<string> {
  const plots = await drawPlots(comparison).catch((error) => {
    if (!(error instanceof RefusedError)) throw error;
    onWarning(`the page has no plots. ${error.message}`);
    return [];
  });
  await folder.write(async (open) => {
    for (const table of comparisonTables(comparison)) open(`${table.name}.csv`).write(csvTable(table));
    for (const { name, svg } of plots) open(`${name}.svg`).write(`${svg}\n`);
    open("tables.md").write(markdownTables(comparison));
    open("tables.tex").write(latexTables(comparison));
    open("comparison.json").write(jsonFile({ formatVersion: FORMAT_VERSION, ...comparison }));
    open(PAGE).write(comparisonPage(comparison, plots));
  });
  for (const name of OCCASIONAL)
    if (!folder.written.has(name) && folder.ledger.stateOf(name) === "unchanged") rmSync(join(folder.path, name));
  return join(folder.path, PAGE);
}

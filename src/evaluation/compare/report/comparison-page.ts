import { type Html, html } from "../../../engine/pages/html.js";
import { htmlPage } from "../../../engine/pages/html-page.js";
import type { Comparison } from "../comparison.js";
import {
  cellText,
  comparisonCautions,
  comparisonTables,
  describeMethod,
  isNumeric,
  type Table,
} from "./comparison-tables.js";
import type { Plot } from "./draw-plots.js";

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

export function comparisonPage(comparison: Comparison, plots: readonly Plot[]): string {
  const figures = plots.map(
    ({ title, svg }) => html`<figure class="card"><figcaption>${title}</figcaption>${{ markup: svg }}</figure>`,
  );
  const body = html`<p class="quiet">${describeMethod(comparison)}</p>
${comparisonCautions(comparison).map((caution) => html`<p class="notice">${caution}</p>`)}
<div class="plots">${figures}</div>
${comparisonTables(comparison).map(tableSection)}`;
  return htmlPage({ title: comparison.title, body, style: STYLE, withoutText: true });
}

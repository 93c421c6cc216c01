import { type Html, html } from "../../../../engine/pages/html.js";
import type { ReportedCriterion } from "../../ranking/standing.js";
import { effectMark, statusLabel, traits, wording } from "./labels.js";
import type { Row } from "./page-data.js";

export function gridCells(row: Row, criteria: readonly ReportedCriterion[]): Html {
  const cells = criteria.map(({ id }, at) => {
    const decision = row.decisions.find(({ criterion }) => criterion === id);
    const remark = decision
      ? `, ${decision.isStale ? "evidence changed since the decision" : "decided by a person"}`
      : "";
    const label = `${id}: ${row.verdicts[at]}${remark}`;
    return html`<td class="cell" data-criterion="${at}" title="${label}" aria-label="${label}">${effectMark(row.effects[at], decision)}</td>`;
  });
  return html`<td class="number quiet">${row.rank}</td><th scope="row" title="${row.patient}">${row.patient}</th>
<td>${statusLabel(row)}${row.incomplete && html`<small>incomplete record</small>`}</td>
<td class="quiet">${row.lastContact ?? "undated"}</td>${cells}`;
}

export function gridView(rows: readonly Row[], criteria: readonly ReportedCriterion[]): Html {
  if (rows.length === 0) return html`<p class="empty">No patient matches.</p>`;
  const heads = criteria.map((criterion) => {
    const unusual = traits(criterion).filter((trait) => trait !== "inclusion");
    return html`<th class="cell" scope="col" title="${criterion.id}: ${wording(criterion)}"><span>${criterion.id}<small>${unusual.join(", ")}</small></span></th>`;
  });
  return html`<table class="grid" role="grid" aria-label="Patients by criterion">
<thead><tr><th class="number">Rank</th><th>Patient</th><th>Status</th><th>Last contact</th>${heads}</tr></thead>
<tbody>${rows.map((row, at) => html`<tr data-row="${at}">${gridCells(row, criteria)}</tr>`)}</tbody></table>`;
}

import { type Html, html } from "../../../../engine/pages/html.js";
import { counted, formatCount } from "../../../../platform/format.js";
import type { Audit } from "../../decisions/audit.js";
import { type ReportedCriterion, STATUSES } from "../../ranking/standing.js";
import { effectMark, STATUS_EFFECTS, statusLabel, traits, wording } from "./labels.js";
import type { CohortRow, Overview } from "./page-data.js";

function auditView({ rejected, drawn, seed, checked, missed, next, result }: Audit): Html {
  const finding = result
    ? html`<b>Between ${formatCount(result.low)} and ${formatCount(result.high)} of ${formatCount(rejected)} were wrongly ruled out</b> (95% interval; estimate ${formatCount(result.estimate)}),
from ${formatCount(missed)} in the first ${formatCount(checked)} checked.`
    : html`<b>No estimate yet.</b>`;
  return html`<section class="audit" aria-label="Audit"><div><h3>Audit of ${counted(drawn, "rejected patient")}, seed ${seed}</h3>
<p>${finding} ${next !== undefined && `Next: ${next}.`}</p>
<p class="quiet">Go down the sample in order. Confirm one criterion that rules the patient out, or override them all.</p></div>
<progress max="${drawn}" value="${checked}" aria-label="Patients checked"></progress></section>`;
}

export function overviewView({ counts, cautions, audit }: Overview): Html {
  const tiles = STATUSES.map(
    (status) =>
      html`<div><dt>${effectMark(STATUS_EFFECTS[status])} ${status}</dt><dd>${formatCount(counts[status])}</dd></div>`,
  );
  return html`<dl class="tiles"><div><dt>screened</dt><dd>${formatCount(counts.patients)}</dd></div>${tiles}</dl>
${cautions.map((caution) => html`<p class="notice">${caution}</p>`)}${audit && auditView(audit)}`;
}

export function funnelView({ counts, funnel }: Overview, criteria: readonly ReportedCriterion[]): Html {
  const left = (count: number) =>
    html`<td class="number">${formatCount(count)}</td><td class="bar"><progress max="${counts.patients}" value="${count}" aria-hidden="true"></progress></td>`;
  const rows = funnel.map(
    ({ criterion, removed, remaining, alone, toCheck }, at) =>
      html`<tr><th scope="row">${criterion} <small>${traits(criteria[at]).join(", ")}</small></th><td>${wording(criteria[at])}</td>
<td class="number">${formatCount(removed)}</td>${left(remaining)}<td class="number">${formatCount(alone)}</td><td class="number">${formatCount(toCheck)}</td></tr>`,
  );
  return html`<table class="funnel"><thead><tr><th>Criterion</th><th>Question</th><th class="number">Removed</th>
<th class="number">Left</th><td></td><th class="number">Only reason</th><th class="number">To check</th></tr></thead>
<tbody><tr><th scope="row">Screened</th><td colspan="2"></td>${left(counts.patients)}<td colspan="2"></td></tr>${rows}</tbody></table>`;
}

export function gridCells(row: CohortRow, criteria: readonly ReportedCriterion[]): Html {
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

export function gridView(rows: readonly CohortRow[], criteria: readonly ReportedCriterion[]): Html {
  if (rows.length === 0) return html`<p class="empty">No patient matches.</p>`;
  const heads = criteria.map((criterion) => {
    const unusual = traits(criterion).filter((trait) => trait !== "inclusion");
    return html`<th class="cell" scope="col" title="${criterion.id}: ${wording(criterion)}"><span>${criterion.id}<small>${unusual.join(", ")}</small></span></th>`;
  });
  return html`<table class="grid" role="grid" aria-label="Patients by criterion">
<thead><tr><th class="number">Rank</th><th>Patient</th><th>Status</th><th>Last contact</th>${heads}</tr></thead>
<tbody>${rows.map((row, at) => html`<tr data-row="${at}">${gridCells(row, criteria)}</tr>`)}</tbody></table>`;
}

import { type Html, html } from "../../../../engine/pages/html.js";
import { counted, formatCount } from "../../../../platform/format.js";
import type { Audit } from "../../decisions/audit.js";
import { type ReportedCriterion, STATUSES } from "../../ranking/standing.js";
import { effectMark, STATUS_EFFECTS, traits, wording } from "./labels.js";
import type { Overview } from "./page-data.js";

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

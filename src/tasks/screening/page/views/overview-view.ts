import { type Html, html } from "../../../../engine/pages/html.js";
import { counted, formatCount } from "../../../../platform/format-count.js";
import type { Audit } from "../../decisions/audit.js";
import { STATUSES } from "../../ranking/standing.js";
import { effectMark, STATUS_EFFECTS } from "./marks.js";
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

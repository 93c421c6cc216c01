import { type Html, html } from "../../../../engine/pages/html.js";
import { formatCount } from "../../../../platform/format-count.js";
import type { ReportedCriterion } from "../../ranking/standing.js";
import { traits, wording } from "./criterion-labels.js";
import type { Overview } from "./page-data.js";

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

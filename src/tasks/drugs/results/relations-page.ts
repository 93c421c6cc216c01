import { failuresSection } from "../../../engine/pages/failures-section.js";
import { type Html, html } from "../../../engine/pages/html.js";
import { htmlPage } from "../../../engine/pages/html-page.js";
import { tiles } from "../../../engine/pages/tiles.js";
import { formatCount } from "../../../platform/format-count.js";
import { PATIENT_STYLE } from "./patient-section.js";
import { type RelationsSummary, relationCautions } from "./relations-summary.js";

interface PageOptions {
  sections: Html[];
  unshown: number;
  about: Record<string, string>;
  withoutText: boolean;
}

/** The report: totals for everyone, and the sections of as many patients as fit. */
export function relationsPage(
  summary: RelationsSummary,
  { sections, unshown, about, withoutText }: PageOptions,
): string {
  const facts = Object.entries(about).map(([label, value]) => `${label}: ${value}`);
  const body = html`<p class="facts quiet">${facts.join(" · ")}</p>
${tiles(summary.counts)}${tiles(summary.byType)}
${relationCautions(summary).map((caution) => html`<p class="notice">${caution}</p>`)}
${failuresSection(summary.failures)}
<h2>Medications by patient</h2>
<p class="quiet">Status and signature come from the last mention that gives one; reasons and harms from all mentions.
${unshown > 0 && `This page leaves out ${formatCount(unshown)} of the patients with drugs. All are in medications.csv.`}</p>
${sections}`;
  return htmlPage({
    title: "Drugs and their relations",
    body,
    withoutText,
    style: `${PATIENT_STYLE}.tiles div { flex-basis: 6rem; } .tiles + .tiles dd { font-size: 16px; }`,
  });
}

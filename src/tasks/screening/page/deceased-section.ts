import { type Html, html } from "../../../engine/pages/html.js";
import { placeInFile } from "../../../platform/unreadable-error.js";
import type { Deceased } from "../vital-status.js";

const DECEASED_SHOWN = 100;

/** The patients who were not screened because they had died, or nothing if there were none. */
export function deceasedSection(deceased: readonly Deceased[]): Html {
  if (deceased.length === 0) return html``;
  const rows = deceased.slice(0, DECEASED_SHOWN).map(
    ({ patient, died, lastContact, file, line, note }) =>
      html`<tr><th scope="row">${patient}</th><td>${died ?? "undated"}</td><td>${lastContact ?? "undated"}</td>
<td>${file === undefined ? `note ${note}` : placeInFile(file, line)}</td></tr>`,
  );
  return html`<h2 id="deceased">Deceased, not screened</h2>
${deceased.length > rows.length && html`<p class="quiet">The first ${rows.length} of ${deceased.length}. All are in cohort.csv.</p>`}
<div class="card scroll"><table><thead><tr><th>Patient</th><th>Died</th><th>Last contact</th><th>Recorded in</th></tr></thead><tbody>${rows}</tbody></table></div>`;
}

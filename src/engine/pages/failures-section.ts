import type { InputFailure } from "../../input/note.js";
import { placeInFile } from "../../platform/errors.js";
import { type Html, html } from "./html.js";

const FAILURES_SHOWN = 100;

/** The files and rows that a run set aside, or nothing if there were none. */
export function failuresSection(failures: readonly InputFailure[]): Html {
  if (failures.length === 0) return html``;
  const rows = failures
    .slice(0, FAILURES_SHOWN)
    .map(
      ({ file, line, patient, reason }) =>
        html`<tr><td>${placeInFile(file, line)}</td><td>${patient ?? "not known"}</td><td>${reason}</td></tr>`,
    );
  return html`<h2 id="set-aside">Set aside</h2>
${failures.length > rows.length && html`<p class="quiet">The first ${rows.length} of ${failures.length}. All are in manifest.json.</p>`}
<div class="card scroll"><table><thead><tr><th>File</th><th>Patient</th><th>Reason</th></tr></thead><tbody>${rows}</tbody></table></div>`;
}

import { type Html, html } from "./pages/html.js";
import { markedText } from "./pages/marked-text.js";
import type { ReadNote, Row } from "./task.js";

const ROWS_SHOWN = 200;

/** A note's rows, beside its text with their spans marked. Any value may be a quote, so without text there is a count. */
export function noteSection({ note, rows, failure }: ReadNote, withoutText: boolean): Html {
  const heading = html`<h3>Patient ${note.patient}, note ${note.id}${note.date && `, ${note.date}`}</h3>
${failure && html`<p class="notice">Not read in full: ${failure}</p>`}`;
  if (withoutText) return html`<section class="card">${heading}<p>${rows.length} found</p></section>`;
  const names = [...new Set(rows.flatMap(({ fields = {} }) => Object.keys(fields)))];
  const hasTargets = rows.some(({ target }) => target);
  const cells = ({ target, value, fields, source }: Row) => [
    ...(hasTargets ? [target && note.text.slice(target.start, target.end)] : []),
    value ?? "unknown",
    ...names.map((name) => fields?.[name] ?? ""),
    source,
  ];
  const header = [...(hasTargets ? ["asked about"] : []), "found", ...names, "decided by"];
  const marks = rows.flatMap(({ target, spans }) => [
    ...(target ? [{ ...target, kind: "target" }] : []),
    ...spans.map((span) => ({ ...span, kind: "found" })),
  ]);
  return html`<section class="card">${heading}<div class="beside"><div tabindex="0"><table>
<thead><tr>${header.map((name) => html`<th>${name}</th>`)}</tr></thead>
<tbody>${rows.slice(0, ROWS_SHOWN).map((row) => html`<tr>${cells(row).map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table>
${rows.length > ROWS_SHOWN && html`<p class="quiet">The first ${ROWS_SHOWN} of ${rows.length}.</p>`}</div>
<div class="note" tabindex="0">${markedText(note.text, marks)}</div></div></section>`;
}

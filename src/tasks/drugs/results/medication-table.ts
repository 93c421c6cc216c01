import { markedText } from "../../../engine/pages/extraction-page.js";
import { type Html, html } from "../../../engine/pages/html.js";
import type { Columns } from "../../../platform/tables/format-csv.js";
import type { ExtractedNote } from "../describe-reading.js";
import type { Medication } from "../list-medications.js";
import { RELATION_TYPES, type RelationType, SIGNATURE_TYPES } from "../relation.js";

/** A medication's values of one type. The steps of a taper stay in order. */
export function valuesOf({ signature, reasons, harms }: Medication, type: RelationType): string {
  if (type === "Reason" || type === "ADE") return [...(type === "ADE" ? harms : reasons)].join("; ");
  return signature.flatMap((value) => (value.type === type ? value.text : [])).join("; ");
}

export const MEDICATION_COLUMNS: Columns<Medication> = {
  patient: ({ patient }) => patient,
  drug: ({ name }) => name,
  concept: ({ concept }) => concept?.id,
  ingredients: ({ ingredients }) => ingredients.map(({ name }) => name).join(" + "),
  status: ({ status }) => status,
  ...Object.fromEntries(
    RELATION_TYPES.map((type) => [type.toLowerCase(), (medication: Medication) => valuesOf(medication, type)]),
  ),
  mentions: ({ mentions }) => mentions,
  status_note: ({ statusNote }) => statusNote.id,
  status_date: ({ statusNote }) => statusNote.date,
  signature_note: ({ signatureNote }) => signatureNote?.id,
  signature_date: ({ signatureNote }) => signatureNote?.date,
};

const MEDICATIONS_SHOWN = 200;

function quotedCells(medication: Medication): Html {
  const { name, concept, status } = medication;
  const isRenamed = concept !== undefined && concept.name.toLowerCase() !== name.toLowerCase();
  const signature = SIGNATURE_TYPES.map((type) => {
    const values = valuesOf(medication, type);
    return values && html`<span class="value">${values}<small>${type}</small></span>`;
  });
  return html`<th scope="row">${name}${isRenamed && html`<small>${concept.name}</small>`}</th><td>${status}</td>
<td>${signature}</td><td>${valuesOf(medication, "Reason")}</td><td>${valuesOf(medication, "ADE")}</td>`;
}

/** Every value is a quote, so only the vocabulary's name and what was found can be told. */
function unquotedCells({ concept, status, signature, reasons, harms }: Medication): Html {
  const found = SIGNATURE_TYPES.filter((type) => signature.some((value) => value.type === type));
  return html`<th scope="row">${concept?.name ?? "not in the vocabulary"}</th><td>${status}</td><td>${found.join(", ")}</td>
${[reasons, harms].map(({ size }) => html`<td>${size > 0 && `${size} found`}</td>`)}`;
}

/** A patient's medication table, beside the notes that it was read from. */
export function patientSection(
  notes: readonly ExtractedNote[],
  medications: readonly Medication[],
  withoutText: boolean,
): Html {
  const rows = medications
    .slice(0, MEDICATIONS_SHOWN)
    .map((medication) => html`<tr>${(withoutText ? unquotedCells : quotedCells)(medication)}</tr>`);
  const shown = withoutText ? [] : notes.filter(({ drugs }) => drugs.length > 0);
  const marked = shown.toReversed().map(
    (extracted, at) =>
      html`<details ${at === 0 && "open"}><summary>Note ${extracted.note.id}, ${extracted.note.date ?? "undated"}</summary>
<div class="note">${markedNote(extracted)}</div></details>`,
  );
  return html`<section class="card"><h3>Patient ${notes[0].note.patient}</h3>
<div class="beside"><div tabindex="0"><table>
<thead><tr><th>Drug</th><th>Status</th><th>How taken</th><th>Reason</th><th>Adverse event</th></tr></thead>
<tbody>${rows}</tbody></table>
${medications.length > rows.length && html`<p class="quiet">The first ${rows.length} of ${medications.length} drugs.</p>`}</div>
${marked.length > 0 && html`<div>${marked}</div>`}</div></section>`;
}

function markedNote({ note, drugs }: ExtractedNote): Html[] {
  const marks = drugs.flatMap(({ start, end, values }) => [
    { start, end, kind: "Drug" },
    ...values.map((value) => ({ ...value, kind: value.type, label: value.type })),
  ]);
  return markedText(note.text, marks);
}

import { join } from "node:path";
import { bratStandoff, safeFileName } from "../../../engine/folder/brat-files.js";
import type { OpenFiles, Written } from "../../../engine/folder/result-folder.js";
import {
  createSections,
  extractionPage,
  markedText,
  type ReportOptions,
} from "../../../engine/pages/extraction-page.js";
import { type Html, html } from "../../../engine/pages/html.js";
import { addDropped, noneDropped } from "../../../models/asking/dropped.js";
import { formatCount } from "../../../platform/format.js";
import { jsonLines } from "../../../platform/json.js";
import { type Columns, csvRow, csvRowsOf } from "../../../platform/tables/format-csv.js";
import type { ExtractedNote } from "../describe-reading.js";
import { listMedications, type Medication } from "../list-medications.js";
import { RELATION_TYPES, type RelationType, SIGNATURE_TYPES } from "../relation.js";
import { medicationStatement } from "./medication-statement.js";
import { DRUGS_FILE, FHIR_FILE, RELATIONS_FILE, type RelationRows, relationRows } from "./relation-rows.js";
import { type RelationFormat, type RelationsSummary, relationCautions } from "./relations-summary.js";

/** A medication's values of one type. The steps of a taper stay in order. */
export function valuesOf({ signature, reasons, harms }: Medication, type: RelationType): string {
  if (type === "Reason" || type === "ADE") return [...(type === "ADE" ? harms : reasons)].join("; ");
  return signature.flatMap((value) => (value.type === type ? value.text : [])).join("; ");
}

const MEDICATION_COLUMNS: Columns<Medication> = {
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
function patientSection(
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

const RELATION_COLUMNS: Columns<RelationRows["relations"][number]> = {
  patient: ({ patient }) => patient,
  note: ({ note }) => note,
  date: ({ date }) => date,
  drug: ({ drug }) => drug.text,
  drug_start: ({ drug }) => drug.start,
  drug_end: ({ drug }) => drug.end,
  concept: ({ drug }) => drug.concept ?? undefined,
  ingredients: ({ drug }) => drug.ingredients.map(({ name }) => name).join(" + "),
  status: ({ drug }) => drug.status,
  type: ({ type }) => type,
  value: ({ value }) => value.text,
  value_start: ({ value }) => value.start,
  value_end: ({ value }) => value.end,
  normalised: ({ value: { name, normalised } }) => name ?? normalised?.name ?? normalised?.components?.join(" + "),
  amount: ({ value }) => value.normalised?.amount,
  amount_max: ({ value }) => value.normalised?.amountMax,
  unit: ({ value }) => value.normalised?.unit,
  times_per_day: ({ value }) => value.normalised?.timesPerDay,
  times_per_day_max: ({ value }) => value.normalised?.timesPerDayMax,
  as_needed: ({ value }) => value.normalised?.asNeeded && "yes",
  days: ({ value }) => value.normalised?.days,
  days_max: ({ value }) => value.normalised?.daysMax,
  decided_by: ({ decidedBy }) => decidedBy,
};

/** Writes a run's files as its notes come, each patient's together, then the report. */
export async function writeRelations(
  results: AsyncIterable<ExtractedNote>,
  { path, open, writeWhole }: OpenFiles,
  options: ReportOptions & { formats: readonly RelationFormat[] },
): Promise<Written<RelationsSummary>> {
  const { formats, failures, withoutText = false } = options;
  const summary: RelationsSummary = {
    counts: { patients: 0, notes: 0, drugs: 0, relations: 0 },
    byType: Object.fromEntries(RELATION_TYPES.map((type) => [type, 0])) as RelationsSummary["byType"],
    dropped: noneDropped(),
    failedNotes: [],
    failures,
    report: join(path, "report.html"),
  };
  const [drugs, relations, table, medicationTable] = [
    DRUGS_FILE,
    RELATIONS_FILE,
    "relations.csv",
    "medications.csv",
  ].map(open);
  const fhir = formats.includes("fhir") ? open(FHIR_FILE) : undefined;
  table.write(csvRow(Object.keys(RELATION_COLUMNS)));
  medicationTable.write(csvRow(Object.keys(MEDICATION_COLUMNS)));
  const sections = createSections();
  for await (const notes of byPatient(results)) {
    summary.counts.patients++;
    for (const extracted of notes) {
      addToSummary(summary, extracted);
      const rows = relationRows(extracted);
      drugs.write(jsonLines(rows.drugs));
      relations.write(jsonLines(rows.relations));
      table.write(csvRowsOf(rows.relations, RELATION_COLUMNS));
      if (!formats.includes("brat")) continue;
      const name = safeFileName(extracted.note.id);
      writeWhole(`${name}.txt`, extracted.note.text, extracted.note.patient);
      writeWhole(`${name}.ann`, bratStandoff(rows), extracted.note.patient);
    }
    const medications = listMedications(notes);
    if (medications.length === 0) continue;
    medicationTable.write(csvRowsOf(medications, MEDICATION_COLUMNS));
    fhir?.write(jsonLines(medications.flatMap((medication) => medicationStatement(medication) ?? [])));
    sections.add(() => patientSection(notes, medications, withoutText));
  }
  const body = html`<h2>Medications by patient</h2>
<p class="quiet">Status and signature come from the last mention that gives one; reasons and harms from all mentions.
${sections.unshown > 0 && `This page leaves out ${formatCount(sections.unshown)} of the patients with drugs. All are in medications.csv.`}</p>
${sections.shown}`;
  const content = {
    title: "Drugs and their relations",
    totals: [summary.counts, summary.byType],
    cautions: relationCautions(summary),
    body,
    style: ".tiles div { flex-basis: 6rem; } .tiles + .tiles dd { font-size: 16px; }",
  };
  open("report.html").write(extractionPage(content, options));
  return { summary, outcome: { formats, ...summary, report: undefined } };
}

async function* byPatient(results: AsyncIterable<ExtractedNote>): AsyncGenerator<ExtractedNote[]> {
  let notes: ExtractedNote[] = [];
  for await (const extracted of results) {
    if (notes.length > 0 && notes[0].note.patient !== extracted.note.patient) {
      yield notes;
      notes = [];
    }
    notes.push(extracted);
  }
  if (notes.length > 0) yield notes;
}

function addToSummary(summary: RelationsSummary, { note, drugs, dropped, failure }: ExtractedNote): void {
  summary.counts.notes++;
  summary.counts.drugs += drugs.length;
  for (const { type } of drugs.flatMap(({ values }) => values)) {
    summary.counts.relations++;
    summary.byType[type]++;
  }
  addDropped(summary.dropped, dropped);
  if (failure) summary.failedNotes.push({ note: note.id, reason: failure.reason });
}

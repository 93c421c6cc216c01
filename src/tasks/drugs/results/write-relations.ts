import { join } from "node:path";
import { bratStandoff, safeFileName } from "../../../engine/folder/brat-files.js";
import { createSections, extractionPage, type ReportOptions } from "../../../engine/pages/extraction-page.js";
import { html } from "../../../engine/pages/html.js";
import type { OpenFiles, Written } from "../../../engine/write-results.js";
import { addDropped, noneDropped } from "../../../models/asking/dropped.js";
import { formatCount } from "../../../platform/format.js";
import { jsonLines } from "../../../platform/json.js";
import { type Columns, csvRow, csvRowsOf } from "../../../platform/tables/format-csv.js";
import type { ExtractedNote } from "../describe-reading.js";
import { listMedications } from "../list-medications.js";
import { RELATION_TYPES } from "../relation.js";
import { medicationStatement } from "./medication-statement.js";
import { MEDICATION_COLUMNS, patientSection } from "./medication-table.js";
import { DRUGS_FILE, FHIR_FILE, RELATIONS_FILE, type RelationRows, relationRows } from "./relation-rows.js";
import { type RelationFormat, type RelationsSummary, relationCautions } from "./relations-summary.js";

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

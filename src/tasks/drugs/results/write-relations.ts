import { join } from "node:path";
import type { ResultFolder } from "../../../engine/folder/result-folder.js";
import { createSections } from "../../../engine/pages/create-sections.js";
import { failuresSection } from "../../../engine/pages/failures-section.js";
import { type Html, html } from "../../../engine/pages/html.js";
import { htmlPage, tiles } from "../../../engine/pages/html-page.js";
import type { InputFailure } from "../../../input/note.js";
import { addDropped, noneDropped } from "../../../models/asking/dropped.js";
import { formatCount } from "../../../platform/format-count.js";
import { jsonFile, jsonLines } from "../../../platform/json.js";
import { type Columns, csvRow, csvRowsOf } from "../../../platform/tables/format-csv.js";
import type { ExtractedNote } from "../describe-reading.js";
import { listMedications } from "../list-medications.js";
import { RELATION_TYPES } from "../relation.js";
import { bratStandoff, safeFileName } from "./brat-files.js";
import { medicationStatement } from "./medication-statement.js";
import { MEDICATION_COLUMNS } from "./medications-csv.js";
import { PATIENT_STYLE, patientSection } from "./patient-section.js";
import { DRUGS_FILE, RELATIONS_FILE, type RelationRows, relationRows } from "./relation-rows.js";
import { type RelationFormat, type RelationsSummary, relationCautions } from "./relations-summary.js";

interface PageOptions {
  sections: Html[];
  unshown: number;
  about: Record<string, string>;
  withoutText: boolean;
}

/** The report: totals for everyone, and the sections of as many patients as fit. */
function relationsPage(summary: RelationsSummary, { sections, unshown, about, withoutText }: PageOptions): string {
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

export interface WriteRelationsOptions {
  folder: ResultFolder;
  formats: readonly RelationFormat[];
  /** The list that `onFailure` fills while the notes are read. */
  failures: readonly InputFailure[];
  /** Called after the last note. The counts and failures are added to what it gives. */
  manifest: () => object;
  /** What the report says of the run, as label and value. */
  about: Record<string, string>;
  /** Keeps notes and the values quoted from them out of report.html. */
  reportWithoutText?: boolean;
}

const FORMAT_VERSION = 1;
const FHIR_FILE = "MedicationStatement.ndjson";

/** Writes a run's files as its notes come, each patient's together. An earlier run's tables stay until all are whole. */
export async function writeRelations(
  results: AsyncIterable<ExtractedNote>,
  { folder, formats, failures, manifest, about, reportWithoutText: withoutText = false }: WriteRelationsOptions,
): Promise<RelationsSummary> {
  const summary: RelationsSummary = {
    counts: { patients: 0, notes: 0, drugs: 0, relations: 0 },
    byType: Object.fromEntries(RELATION_TYPES.map((type) => [type, 0])) as RelationsSummary["byType"],
    dropped: noneDropped(),
    failedNotes: [],
    failures,
    report: join(folder.path, "report.html"),
  };
  return folder.write(async (open, writeWhole) => {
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
    open("report.html").write(
      relationsPage(summary, { sections: sections.shown, unshown: sections.unshown, about, withoutText }),
    );
    const record = { formatVersion: FORMAT_VERSION, ...manifest(), formats, ...summary, report: undefined };
    open("manifest.json").write(jsonFile(record));
    return summary;
  });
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

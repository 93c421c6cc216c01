import { idFault, idValue } from "../../../input/cell-value.js";
import { readN2c2File } from "../../../input/formats/read-n2c2-file.js";
import { listNoteFiles } from "../../../input/list-note-files.js";
import { USUAL_COLUMNS } from "../../../input/note-columns.js";
import { UnreadableError } from "../../../platform/errors.js";
import { plainName } from "../../../platform/tables/find-header.js";
import { readTable } from "../../../platform/tables/read-table.js";

export type Label = "met" | "not met" | "unclear";

const SPELLINGS: Record<Label, RegExp> = {
  met: /^(?:met|yes|y|true|1(?:[.,]0+)?)$/i,
  "not met": /^(?:(?:not|un)[\s_-]*met|no|n|false|0(?:[.,]0+)?)$/i,
  unclear: /^(?:unclear|unknown|n\/?a|null|[?-]|)$/i,
};

function parseLabel(written: string): Label | undefined {
  return (["met", "not met", "unclear"] as const).find((label) => SPELLINGS[label].test(written.trim()));
}

export interface WrittenLabel {
  patient: string;
  criterion: string;
  label: string;
  line?: number;
}

/** The right answers. Criteria are known by `plainName`, so that HbA1c is HBA1C and MI_6MOS is MI-6MOS. */
export class GoldLabels {
  /** Each criterion's name as it was first written. */
  readonly criteria = new Map<string, string>();
  readonly patients = new Map<string, Map<string, Label>>();

  /** A fault in the gold refuses all of it, since a score on the rest would pass for the whole. */
  add(file: string, { patient, criterion, label: written, line }: WrittenLabel): void {
    const refuse = (reason: string) => new UnreadableError(file, reason, line);
    if (patient === "" || criterion === "")
      throw refuse(`the row names no ${patient === "" ? "patient" : "criterion"}`);
    const label = parseLabel(written);
    if (!label) throw refuse(`the label for ${criterion} is not "met", "not met" or "unclear"`);
    const key = plainName(criterion);
    const labels = this.patients.get(patient) ?? new Map<string, Label>();
    if ((labels.get(key) ?? label) !== label)
      throw refuse(`patient ${patient} has two different labels for ${criterion}`);
    this.patients.set(patient, labels.set(key, label));
    if (!this.criteria.has(key)) this.criteria.set(key, criterion);
  }
}

const COLUMNS = {
  patient: [...USUAL_COLUMNS.patient, ...USUAL_COLUMNS.id],
  criterion: ["criterion", "criterion_id", "criteria", "tag"],
  label: ["label", "verdict", "gold", "met", "answer", "value"],
};

/** Reads a long table (patient, criterion, label) or a wide one (a patient, then a column for each criterion). */
async function readLabelTable(path: string, onWarning?: (message: string) => void): Promise<WrittenLabel[]> {
  const labels: WrittenLabel[] = [];
  let isLong = false;
  for await (const { line, values, cells, header } of readTable(path, { columns: COLUMNS, required: ["patient"] })) {
    // A footnote is no patient, and would move the split.
    if (cells.every((cell, at) => at === header.positions.patient || cell.trim() === "")) continue;
    // Chartsift's own tables put an apostrophe before a cell that would start a formula.
    const patient = idValue(values.patient)?.replace(/^'(?=[=+\-@])/, "") ?? "";
    const fault = idFault(patient);
    if (fault) throw new UnreadableError(path, fault, line);
    isLong = header.positions.criterion !== undefined && header.positions.label !== undefined;
    if (isLong) labels.push({ patient, criterion: values.criterion.trim(), label: values.label, line });
    else {
      for (const [at, criterion] of header.names.entries()) {
        if (criterion && at !== header.positions.patient)
          labels.push({ patient, criterion, label: cells[at] ?? "", line });
      }
    }
  }
  return isLong
    ? labels
    : withoutOtherColumns(labels, (column) =>
        onWarning?.(`${path}: skipped the column ${column}, which holds values that are not labels`),
      );
}

/** A wide table may also have comments, dates or row numbers. A column of labels with a slip in it is kept, and refused. */
function withoutOtherColumns(labels: WrittenLabel[], onSkip: (column: string) => void): WrittenLabel[] {
  const withLabelWords = new Set<string>();
  const withOtherValues = new Set<string>();
  for (const { criterion, label } of labels) {
    const parsed = parseLabel(label);
    if (!parsed) withOtherValues.add(criterion);
    else if (parsed !== "unclear" && !/\d/.test(label)) withLabelWords.add(criterion);
  }
  const others = [...withOtherValues].filter((column) => !withLabelWords.has(column));
  for (const column of others) onSkip(column);
  return labels.filter(({ criterion }) => !others.includes(criterion));
}

/** Reads gold from n2c2 XML, from a table of labels, or from a folder of either. `notes` are the XML files. */
export async function readGold(path: string, onWarning?: (message: string) => void) {
  const labels = new GoldLabels();
  const files = listNoteFiles([path]);
  const xml = files.filter(({ format }) => format === "xml");
  for (const file of xml) {
    const { tags } = readN2c2File(file.path);
    if (tags.length === 0) throw new UnreadableError(file.path, "there are no labels under TAGS");
    for (const [criterion, label] of tags) labels.add(file.path, { patient: file.name, criterion, label });
  }
  if (xml.length === 0) {
    const tables = files.filter(({ format, depth }) => format === "table" || depth === 0);
    const table = tables.length === 1 ? tables[0] : tables.find(({ name }) => name.toLowerCase() === "labels");
    if (!table) throw new UnreadableError(path, "found no n2c2 XML and no labels.csv; give the table of labels itself");
    for (const label of await readLabelTable(table.path, onWarning)) labels.add(table.path, label);
  }
  if (labels.patients.size === 0) throw new UnreadableError(path, "there are no labels in it");
  return { labels, notes: xml.map((file) => file.path) };
}

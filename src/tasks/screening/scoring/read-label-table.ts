import { idFault, idValue } from "../../../input/cell-value.js";
import { USUAL_COLUMNS } from "../../../input/note-columns.js";
import { readTable } from "../../../platform/tables/read-table.js";
import { UnreadableError } from "../../../platform/unreadable-error.js";
import { parseLabel, type WrittenLabel } from "./gold-labels.js";

const COLUMNS = {
  patient: [...USUAL_COLUMNS.patient, ...USUAL_COLUMNS.id],
  criterion: ["criterion", "criterion_id", "criteria", "tag"],
  label: ["label", "verdict", "gold", "met", "answer", "value"],
};

/** Reads a long table (patient, criterion, label) or a wide one (a patient, then a column for each criterion). */
export async function readLabelTable(path: string, onWarning?: (message: string) => void): Promise<WrittenLabel[]> {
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

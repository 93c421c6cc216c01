import { readN2c2File } from "../../../input/formats/read-n2c2-file.js";
import { listNoteFiles } from "../../../input/list-note-files.js";
import { UnreadableError } from "../../../platform/unreadable-error.js";
import { GoldLabels } from "./gold-labels.js";
import { readLabelTable } from "./read-label-table.js";

export interface Gold {
  labels: GoldLabels;
  /** The XML files that the labels came from, which hold the notes too. */
  notes: string[];
}

/** Reads gold from n2c2 XML, from a table of labels, or from a folder that holds either. */
export async function readGold(path: string, onWarning?: (message: string) => void): Promise<Gold> {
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

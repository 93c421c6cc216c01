import type { NoteSource, SourceOptions } from "../../note-source.js";
import { RowFault } from "../../rows/patient-table.js";
import { type NoteRow, rowNotes } from "../../rows/row-notes.js";
import { attachmentText } from "./attachment-text.js";
import { listAt, textAt } from "./fields.js";
import { readResources, subjectOf } from "./read-resources.js";

/** Each DocumentReference is a note. */
export const fhirNotes: NoteSource = (file, options) => rowNotes(() => readRows(file.path, options), file, options);

/** So many documents are never all corrections: Synthea calls every note but a patient's newest "superseded". */
const HISTORY = { documents: 20, share: 0.8, sample: 500 };

function replacedBy(document: unknown): string[] {
  return listAt(document, "relatesTo").flatMap((relation) => {
    const code = textAt(relation, "code") ?? textAt(relation, "code", "coding", 0, "code");
    const target = textAt(relation, "target", "reference") ?? "";
    const id = /(?:^urn:uuid:|(?:^|\/)DocumentReference\/)([^/]+)(?:\/_history\/[^/]+)?$/.exec(target)?.[1];
    // A new version may name an older version of itself.
    return code === "replaces" && id && id !== textAt(document, "id") ? id : [];
  });
}

async function supersededMeansOlder(path: string): Promise<boolean> {
  let [documents, superseded] = [0, 0];
  for await (const { resource } of readResources(path)) {
    if (resource.resourceType !== "DocumentReference") continue;
    if (replacedBy(resource).length > 0) return false;
    if (resource.status === "superseded") superseded++;
    if (++documents === HISTORY.sample) break;
  }
  return documents >= HISTORY.documents && superseded >= documents * HISTORY.share;
}

async function* readRows(path: string, { hasOptedOut }: SourceOptions): AsyncGenerator<NoteRow> {
  let isHistory: boolean | undefined;
  for await (const { line, resource, fault } of readResources(path)) {
    if (!fault && resource.resourceType !== "DocumentReference") continue;
    const patient = subjectOf(resource);
    if (patient !== undefined && hasOptedOut(patient)) continue;
    const date =
      textAt(resource, "content", 0, "attachment", "creation") ??
      textAt(resource, "date") ??
      textAt(resource, "context", "period", "start");
    const row: NoteRow = { line, values: { id: textAt(resource, "id"), patient, date }, fault };
    if ([resource.status, resource.docStatus].includes("entered-in-error")) row.values.isError = "true";
    else if (patient === undefined) row.fault ??= "the subject is not a reference to a patient, such as Patient/123";
    else if (!fault) {
      row.replaces = replacedBy(resource);
      if (resource.status === "superseded") {
        isHistory ??= await supersededMeansOlder(path);
        if (!isHistory) row.values.status = "superseded";
      }
      try {
        row.values.text = await attachmentText(resource);
      } catch (error) {
        if (!(error instanceof RowFault)) throw error;
        row.fault = `${row.values.id?.match(/^[\w.-]{1,64}$/) ? `document ${row.values.id}: ` : ""}${error.message}`;
      }
    }
    yield row;
  }
}

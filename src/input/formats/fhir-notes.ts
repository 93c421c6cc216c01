import { sum } from "../../platform/collections.js";
import { decodeText } from "../../platform/files/read-text.js";
import { LIMITS, over } from "../../platform/limits.js";
import type { NoteSource, SourceOptions } from "../note-options.js";
import { RowFault } from "../rows/read-rows.js";
import { listAt, readResources, subjectOf, textAt, valueAt } from "./fhir-resources.js";
import { type NoteRow, rowNotes } from "./row-notes.js";

// Best first.
const READABLE = ["text/plain", "text/markdown", "text/html", "application/xhtml+xml"];
const NOT_TEXT = /^(?:%PDF|\{\\rtf)|\0/;
const SPAN = /\b(?:col|row)span\s*=\s*["']?([^\s"'>]*)/gi;

function typeOf(attachment: unknown): string {
  return (textAt(attachment, "contentType") ?? "text/plain").split(";")[0].trim().toLowerCase();
}

function decode(attachment: unknown): string {
  const data = textAt(attachment, "data")?.replace(/[\s=]+/g, "");
  if (!data) throw new RowFault("the attachment is only a link, or is empty; export it with its data inline");
  if (data.length * 0.75 > LIMITS.text.most) throw new RowFault(`the attachment is ${over(LIMITS.text)}`);
  const bytes = Buffer.from(data, "base64");
  // The decoder passes over whatever is not base64.
  if (bytes.length !== Math.floor(data.length * 0.75)) throw new RowFault("the attachment's data is not base64");
  const charset = /charset\s*=\s*"?([\w-]+)/i.exec(textAt(attachment, "contentType") ?? "")?.[1];
  const text = decodeText(bytes, charset);
  if (text !== undefined && !NOT_TEXT.test(text)) return text;
  throw new RowFault("the attachment is not text in its stated charset, which is UTF-8 where none is stated");
}

/** A table is laid out cell by cell, however many one cell claims to span. */
function withModestSpans(markup: string): string {
  const cells = sum(Array.from(markup.matchAll(SPAN), ([, span]) => Number(span) ** 2));
  return cells <= LIMITS.htmlTags.most ? markup : markup.replace(/\b(?:col|row)(?=span\s*=)/gi, "");
}

async function textOfHtml(markup: string): Promise<string> {
  if (markup.split("<", LIMITS.htmlTags.most + 2).length > LIMITS.htmlTags.most + 1)
    throw new RowFault(`the attachment's HTML is ${over(LIMITS.htmlTags)}`);
  const { convert } = await import("html-to-text");
  const selectors = [
    { selector: "table", format: "dataTable", options: { uppercaseHeaderCells: false, maxColumnWidth: 1000 } },
    ...["h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, options: { uppercase: false } })),
    { selector: "a", options: { ignoreHref: true } },
    { selector: "img", format: "skip" },
  ];
  try {
    return convert(withModestSpans(markup), { wordwrap: false, selectors });
  } catch {
    throw new RowFault("the attachment's HTML is nested too deeply");
  }
}

/** A document's text. Attachments of different types are one document in several forms; of one type, they are its parts. */
async function attachmentText(document: unknown): Promise<string> {
  const attachments = listAt(document, "content").map((content) => valueAt(content, "attachment"));
  let fault: unknown;
  for (const type of READABLE) {
    const parts = attachments.filter((attachment) => typeOf(attachment) === type);
    if (parts.length === 0) continue;
    try {
      const texts = [...new Set(parts.map(decode))];
      const text = (type.includes("html") ? await Promise.all(texts.map(textOfHtml)) : texts).join("\n\n");
      if (/\S/.test(text)) return text;
      fault ??= new RowFault("the attachment holds no text");
    } catch (error) {
      fault ??= error;
    }
  }
  const [type] = /^[\w.+-]{1,30}\/[\w.+-]{1,80}$/.exec(typeOf(attachments[0])) ?? ["of an unknown type"];
  const reason = `the attachment is ${type}, and only plain text and HTML are read`;
  throw fault ?? new RowFault(attachments.length === 0 ? "the document has no attachment" : reason);
}

/** Each DocumentReference is a note. */
export const fhirNotes: NoteSource = (file, options) => rowNotes(() => readRows(file.path, options), file, options);

/** Where this many are superseded, the status only means "older": Synthea calls every note but a patient's newest "superseded". */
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

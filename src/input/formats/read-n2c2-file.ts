import { createXmlParser, NOT_XML } from "../../platform/create-xml-parser.js";
import { UnreadableError, WrongContentError } from "../../platform/errors.js";
import { readText } from "../../platform/files/read-text.js";
import type { NoteSource } from "../note-options.js";
import { recordNotes, splitRecords } from "./text-notes.js";

export interface N2c2File {
  /** The content of TEXT, with its line endings as they are in the file. */
  text: string | undefined;
  /** The `met` attribute of each child of TAGS. */
  tags: [criterion: string, label: string][];
}

export function readN2c2File(path: string): N2c2File {
  const file: N2c2File = { text: undefined, tags: [] };
  let root: string | undefined;
  let section = "";
  const parser = createXmlParser(path, {
    open(name, { met = "" }, { length: depth }) {
      // A second root would be a second patient in the first one's file.
      if (root && depth === 1) throw new UnreadableError(path, NOT_XML, parser.line + 1);
      root ??= name;
      if (depth === 2) section = name.toUpperCase();
      if (depth === 2 && section === "TEXT") {
        if (file.text !== undefined) throw new UnreadableError(path, "there is more than one TEXT element");
        file.text = "";
      }
      if (depth === 3 && section === "TAGS") file.tags.push([name, met]);
    },
    text(text, { length: depth }) {
      if (depth > 1 && section === "TEXT") file.text += text;
    },
  });
  parser.write(readText(path)).close();
  if (root === undefined) throw new UnreadableError(path, NOT_XML, 1);
  if (root !== "PatientMatching" && file.text === undefined && file.tags.length === 0) {
    throw new WrongContentError(path, "the XML is not an n2c2 file, which has TEXT and TAGS under its root");
  }
  return file;
}

export const xmlNotes: NoteSource = (file, options) =>
  recordNotes(splitRecords(readN2c2File(file.path).text ?? ""), file, options);

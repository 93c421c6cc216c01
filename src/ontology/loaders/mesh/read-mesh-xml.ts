import { createXmlParser, NOT_XML, type XmlReader } from "../../../platform/create-xml-parser.js";
import { CUT_SHORT, type ReleaseFile, readStrings } from "../../files/release-file.js";
import type { EntryTermKind } from "../../store/entry.js";
import { emptyRecord, type MeshRecord } from "./mesh-record.js";

const TERM_KINDS: Record<string, EntryTermKind> = { TRD: "brand", ABB: "abbreviation", ACR: "abbreviation" };

/** Ids and strings also occur in references to other records, so each is known by its whole path below the record. */
export async function readMeshXml(file: ReleaseFile): Promise<MeshRecord[]> {
  const records: MeshRecord[] = [];
  let record = emptyRecord();
  let conceptKind: EntryTermKind = "synonym";
  let kind: EntryTermKind = "synonym";
  const reader: XmlReader = {
    open(name, { SCRClass, PreferredConceptYN, LexicalTag = "" }, path) {
      if (path.length === 2) record = { ...emptyRecord(), category: SCRClass };
      else if (name === "Concept") conceptKind = PreferredConceptYN === "N" ? "narrower" : "synonym";
      else if (name === "Term") kind = TERM_KINDS[LexicalTag] ?? conceptKind;
    },
    close(name, text, path) {
      if (path.length === 2) records.push(record);
      else if (/^String$|UI$|^TreeNumber$/.test(name))
        readValue(record, `/${path.slice(2).join("/")}`, text.trim(), kind);
    },
  };
  const parser = createXmlParser(file.path, reader, `${NOT_XML}. ${CUT_SHORT}`);
  for await (const chunk of readStrings(file)) parser.write(chunk);
  parser.close();
  return records;
}

function readValue(record: MeshRecord, path: string, text: string, kind: EntryTermKind): void {
  switch (path) {
    case "/DescriptorUI":
    case "/SupplementalRecordUI":
      record.id = text;
      break;
    case "/DescriptorName/String":
    case "/SupplementalRecordName/String":
      record.name = text;
      break;
    case "/ConceptList/Concept/TermList/Term/String":
      record.terms.push({ text, kind });
      break;
    case "/TreeNumberList/TreeNumber":
      record.treeNumbers.push(text);
      break;
    case "/PharmacologicalActionList/PharmacologicalAction/DescriptorReferredTo/DescriptorUI":
      record.actions.push(text);
      break;
    case "/HeadingMappedToList/HeadingMappedTo/DescriptorReferredTo/DescriptorUI":
      record.headings.push(text.replace("*", ""));
  }
}

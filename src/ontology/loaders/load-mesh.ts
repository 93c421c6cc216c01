import { basename } from "node:path";
import { createXmlParser, NOT_XML, type XmlReader } from "../../platform/create-xml-parser.js";
import { decodeStream } from "../../platform/files/read-text.js";
import type { Group } from "../concept.js";
import { CUT_SHORT, cutShort, type ReleaseFile, readHead, readWhole } from "../files/release-file.js";
import type { EntryTerm, EntryTermKind } from "../store/entry.js";
import { ABSENT } from "../store/source-writer.js";
import { groupFor, type Loader, onlyFile, requiredFile } from "./loader.js";

/** A descriptor, or a supplementary record. */
interface MeshRecord {
  id: string;
  name: string;
  terms: EntryTerm[];
  treeNumbers: string[];
  /** The drug classes that it belongs to, by id or by name. */
  actions: string[];
  /** The descriptors under which a supplementary record is filed. */
  headings: string[];
  /** A supplementary record's SCRClass. */
  category?: string;
}

function emptyRecord(): MeshRecord {
  return { id: "", name: "", terms: [], treeNumbers: [], actions: [], headings: [] };
}

const TERM_KINDS: Record<string, EntryTermKind> = { TRD: "brand", ABB: "abbreviation", ACR: "abbreviation" };

/** Ids and strings also occur in references to other records, so each is known by its whole path below the record. */
async function readMeshXml(file: ReleaseFile): Promise<MeshRecord[]> {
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
  for await (const chunk of decodeStream(file.read(), "replace")) parser.write(chunk);
  parser.close();
  return records;
}

function readValue(record: MeshRecord, path: string, text: string, kind: EntryTermKind): void {
  if (path === "/ConceptList/Concept/TermList/Term/String") record.terms.push({ text, kind });
  else if (path === "/TreeNumberList/TreeNumber") record.treeNumbers.push(text);
  else if (/^\/(Descriptor|SupplementalRecord)UI$/.test(path)) record.id = text;
  else if (/^\/(Descriptor|SupplementalRecord)Name\/String$/.test(path)) record.name = text;
  else if (/^\/PharmacologicalActionList\/.*\/DescriptorUI$/.test(path)) record.actions.push(text);
  else if (/^\/HeadingMappedToList\/.*\/DescriptorUI$/.test(path)) record.headings.push(text.replace("*", ""));
}

/** The older `d2024.bin` form of the descriptors. */
async function readMeshAscii(file: ReleaseFile): Promise<MeshRecord[]> {
  return (await readWhole(file))
    .split("*NEWRECORD")
    .slice(1)
    .map((lines) => {
      const record = emptyRecord();
      for (const [, key, value] of lines.matchAll(/^([A-Z ]+) = (.*)/gm)) {
        if (key === "UI") record.id = value;
        else if (key === "MH") record.name = value;
        else if (key === "MN") record.treeNumbers.push(value);
        else if (key === "PA") record.actions.push(value);
        else if (key === "ENTRY" || key === "PRINT ENTRY") {
          const [text, ...marks] = value.split("|");
          const kind = marks.includes("TRD") ? "brand" : marks.includes("NRW") ? "narrower" : "synonym";
          record.terms.push({ text, kind });
        }
      }
      // The id comes last in a record.
      if (!/^D\d{6}/.test(record.id)) throw cutShort(file, `the record "${record.name}" has no id`);
      return record;
    });
}

/** By SCRClass. */
const SUPPLEMENTARY_GROUPS: Record<string, Group> = { 1: "drug", 2: "procedure", 3: "disorder", 4: "organism" };

export const loadMesh: Loader = async (files, writer) => {
  const file = requiredFile(files, "MeSH descriptor file");
  const supplement = onlyFile(files, "MeSH supplementary file");
  const descriptors = await ((await readHead(file)).startsWith("*") ? readMeshAscii(file) : readMeshXml(file));
  const records = descriptors.concat(supplement ? await readMeshXml(supplement) : []);
  const rows = new Map<string, number>();
  for (const record of records) {
    const { id, name, terms, treeNumbers } = record;
    const entry = { id: `MESH:${id}`, name, group: groupOf(record), types: treeNumbers };
    const row = writer.add({ ...entry, terms: [{ text: name, kind: "name" }, ...terms] });
    for (const key of [id, name, ...treeNumbers]) if (!rows.has(key)) rows.set(key, row);
  }
  const numbersOf = new Map(descriptors.map(({ id, treeNumbers }) => [id, treeNumbers]));
  const [tree, drug] = [writer.hierarchy("MESH", "tree"), writer.hierarchy("MESH", "drug")];
  for (const { id, treeNumbers, actions, headings } of records) {
    const row = rows.get(id) ?? ABSENT;
    // A descriptor has different children at each of its places, so links go by tree number, to every ancestor.
    const places = [...treeNumbers, ...headings.flatMap((heading) => numbersOf.get(heading) ?? [])];
    const ancestors = new Set(places.flatMap(withAncestors).map((number) => rows.get(number) ?? ABSENT));
    for (const ancestor of ancestors) if (ancestor !== row) writer.link(row, ancestor, tree);
    for (const action of actions) writer.link(row, rows.get(action) ?? ABSENT, drug);
  }
  return { name: "MeSH", version: /\d{4}/.exec(basename(file.path))?.[0] };
};

function withAncestors(treeNumber: string): string[] {
  return treeNumber.split(".").map((_, at, parts) => parts.slice(0, at + 1).join("."));
}

function groupOf({ treeNumbers, category }: MeshRecord): Group {
  const branches = treeNumbers.flatMap((number) => [number[0], ...withAncestors(number)]);
  return (category ? SUPPLEMENTARY_GROUPS[category] : groupFor("mesh", branches)) ?? "other";
}

import { basename } from "node:path";
import { append } from "../../platform/collections.js";
import { decodeStream } from "../../platform/files/read-text.js";
import { parseJson } from "../../platform/json.js";
import { LIMITS, over } from "../../platform/limits.js";
import type { Group } from "../concept.js";
import { CUT_SHORT, cutShort, type ReleaseFile, readWhole } from "../files/release-file.js";
import { parseCode, prefixOf } from "../parse-code.js";
import type { EntryTerm } from "../store/entry.js";
import { ABSENT } from "../store/source-writer.js";
import { groupFor, type Loader } from "./loader.js";

interface OboTerm {
  id: string;
  name: string;
  /** `scope` is in capitals. `type` is the word or address that may follow it. */
  synonyms: { text: string; scope: string; type?: string }[];
  parents: string[];
  alternativeIds: string[];
  isObsolete: boolean;
  successors: string[];
}

interface OboDocument {
  ontology?: string;
  version?: string;
  terms: OboTerm[];
}

const ESCAPES: Record<string, string> = { n: " ", t: " ", W: " " };
const SYNONYM = /^"((?:[^"\\]|\\.)*)"\s*(EXACT|BROAD|NARROW|RELATED)?\s*([^\s[{!]+)?/;

const unescaped = (text: string) => text.replace(/\\(.)/g, (_, character) => ESCAPES[character] ?? character);

/** A value without its trailing comment and modifier. */
function plainValue(value: string): string {
  return unescaped(value.replace(/\s*(?<!\\)\{[^{}]*=[^{}]*\}\s*(!.*)?$|(?<!\\)!.*/, "")).trim();
}

async function readObo(file: ReleaseFile): Promise<OboDocument> {
  const document: OboDocument = { terms: [] };
  let term: OboTerm | undefined;
  const readLine = (line: string) => {
    if (line.startsWith("[")) {
      term = { id: "", name: "", synonyms: [], parents: [], alternativeIds: [], isObsolete: false, successors: [] };
      if (line.startsWith("[Term]")) document.terms.push(term);
      return;
    }
    const colon = line.indexOf(":");
    const [tag, value] = [line.slice(0, colon), line.slice(colon + 1).trim()];
    if (term) readTag(term, tag, value);
    else if (tag === "ontology") document.ontology = value;
    else if (tag === "data-version") document.version = value;
  };
  let rest = "";
  for await (const text of decodeStream(file.read(), "replace")) {
    const lines = (rest + text).split(/[\r\n]/);
    rest = lines.pop() ?? "";
    if (rest.length > LIMITS.text.most) throw cutShort(file, `a line is ${over(LIMITS.text)}`);
    for (const line of lines) readLine(line);
  }
  readLine(rest);
  // The format has no end mark, but a file that stops in mid-line and lacks some parents has lost its end.
  const ids = new Set(document.terms.map(({ id }) => id));
  if (rest !== "" && document.terms.some(({ parents }) => parents.some((parent) => !ids.has(parent)))) {
    throw cutShort(file, "it stops in mid-line, and terms that it refers to are missing");
  }
  return document;
}

function readTag(term: OboTerm, tag: string, value: string): void {
  if (tag === "id" || tag === "name") term[tag] = plainValue(value);
  else if (tag === "is_a") term.parents.push(plainValue(value));
  else if (tag === "alt_id") term.alternativeIds.push(plainValue(value));
  else if (tag === "replaced_by" || tag === "consider") term.successors.push(plainValue(value));
  else if (tag === "is_obsolete") term.isObsolete = plainValue(value) === "true";
  else if (tag.endsWith("synonym")) {
    const [, text, scope, type] = SYNONYM.exec(value) ?? [];
    // Old files put the scope in the tag, as `exact_synonym`.
    const implied = tag === "synonym" ? "RELATED" : tag.split("_")[0].toUpperCase();
    if (text) term.synonyms.push({ text: unescaped(text), scope: scope ?? implied, type });
  }
}

interface Meta {
  version?: string;
  deprecated?: boolean;
  synonyms?: { pred: string; val: string; synonymType?: string }[];
  basicPropertyValues?: { pred: string; val: string }[];
}

interface Graph {
  id?: string;
  meta?: Meta;
  nodes?: { id: string; lbl?: string; type?: string; meta?: Meta }[];
  edges?: { sub: string; pred: string; obj: string }[];
}

/** "http://purl.obolibrary.org/obo/HP_0000118" is "HP:0000118". */
const shortId = (address: string) => address.replace(/^https?:.*\/([^/_]+)_/, "$1:");

async function readOboGraphs(file: ReleaseFile): Promise<OboDocument> {
  const graphs = await parseGraphs(file);
  const terms = new Map<string, OboTerm>();
  for (const { id, lbl = "", type, meta = {} } of graphs.flatMap(({ nodes = [] }) => nodes)) {
    if (type !== "CLASS") continue;
    const idsUnder = (property: RegExp) =>
      (meta.basicPropertyValues ?? []).filter(({ pred }) => property.test(pred)).map(({ val }) => shortId(val));
    terms.set(id, {
      id: shortId(id),
      name: lbl,
      synonyms: (meta.synonyms ?? []).map(({ pred, val, synonymType }) => ({
        text: val,
        scope: pred.replace(/^has|Synonym$/g, "").toUpperCase(),
        type: synonymType,
      })),
      parents: [],
      alternativeIds: idsUnder(/#hasAlternativeId$/),
      isObsolete: meta.deprecated === true,
      successors: idsUnder(/(IAO_0100001|#consider)$/),
    });
  }
  for (const { sub, pred, obj } of graphs.flatMap(({ edges = [] }) => edges)) {
    if (pred === "is_a") terms.get(sub)?.parents.push(shortId(obj));
  }
  return { ontology: graphs[0]?.id, version: graphs[0]?.meta?.version, terms: [...terms.values()] };
}

async function parseGraphs(file: ReleaseFile): Promise<Graph[]> {
  const fault = "it is not valid OBO Graphs JSON";
  const { graphs } = parseJson(await readWhole(file), file.path, `${fault}. ${CUT_SHORT}`) as { graphs?: unknown };
  if (!Array.isArray(graphs)) throw cutShort(file, fault);
  return graphs;
}

const ABBREVIATION = /abbreviation|acronym|OMO.00030(00|12)/i;

const idOf = (written: string) => parseCode(written) ?? written;

/** Cross-references promise no equivalence, so they are not taken as codes. */
export const loadObo: Loader = async ([file], writer, { defaultGroup = "other" }) => {
  const { ontology, version, terms } = await (file.kind === "OBO file" ? readObo(file) : readOboGraphs(file));
  const branches = groupsByBranch(terms);
  const rows = new Map<string, number>();
  for (const term of terms) {
    const [id, codes] = [idOf(term.id), term.alternativeIds.map(idOf)];
    if (term.isObsolete) for (const retired of [id, ...codes]) writer.retire(retired, term.successors.map(idOf));
    else if (!term.name || !id) writer.skip("terms without a name or id");
    else if (rows.has(term.id)) writer.skip("second stanzas for one id");
    else {
      const names: EntryTerm[] = [{ text: term.name, kind: "name" }];
      for (const { text, scope, type = "" } of term.synonyms) {
        if (scope === "EXACT") names.push({ text, kind: ABBREVIATION.test(type) ? "abbreviation" : "synonym" });
        else writer.skip(`${scope} synonyms, which do not mean the same`);
      }
      const group = branches.get(term.id) ?? groupFor("vocabulary", [prefixOf(id)]) ?? defaultGroup;
      rows.set(term.id, writer.add({ id, name: term.name, group, codes, terms: names }));
    }
  }
  for (const { id, parents } of terms) {
    const row = rows.get(id);
    if (row === undefined) continue;
    const isA = writer.hierarchy(prefixOf(idOf(id)), "is-a");
    for (const parent of parents) writer.link(row, rows.get(parent) ?? ABSENT, isA);
  }
  const name = basename(ontology ?? file.path)
    .split(".")[0]
    .toUpperCase();
  return { name, version: version && (/\d{4}-\d\d-\d\d/.exec(version)?.[0] ?? version) };
};

// HPO holds "Severe" and "Left" as well as abnormalities, so one branch of an ontology can have a group of its own.
function groupsByBranch(terms: readonly OboTerm[]): Map<string, Group> {
  const groups = new Map<string, Group>();
  const children = new Map<string, string[]>();
  for (const { id, parents } of terms) {
    const group = groupFor("obo", [id]);
    if (group) groups.set(id, group);
    for (const parent of parents) append(children, parent, id);
  }
  for (const [id, group] of groups) {
    for (const child of children.get(id) ?? []) if (!groups.has(child)) groups.set(child, group);
  }
  return groups;
}

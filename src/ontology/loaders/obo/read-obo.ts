import { LIMITS, over } from "../../../platform/limits.js";
import { cutShort, type ReleaseFile, readStrings } from "../../files/release-file.js";
import type { OboDocument, OboTerm } from "./obo-term.js";

const ESCAPES: Record<string, string> = { n: " ", t: " ", W: " " };
const SYNONYM = /^"((?:[^"\\]|\\.)*)"\s*(EXACT|BROAD|NARROW|RELATED)?\s*([^\s[{!]+)?/;

const unescaped = (text: string) => text.replace(/\\(.)/g, (_, character) => ESCAPES[character] ?? character);

/** A value without its trailing comment and modifier. */
function plainValue(value: string): string {
  return unescaped(value.replace(/\s*(?<!\\)\{[^{}]*=[^{}]*\}\s*(!.*)?$|(?<!\\)!.*/, "")).trim();
}

export async function readObo(file: ReleaseFile): Promise<OboDocument> {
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
  for await (const text of readStrings(file)) {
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

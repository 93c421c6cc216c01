import { basename } from "node:path";
import { append } from "../../../platform/group-by.js";
import type { Group } from "../../concept.js";
import { parseCode, prefixOf } from "../../parse-code.js";
import type { EntryTerm } from "../../store/entry.js";
import { ABSENT } from "../../store/source-writer.js";
import { groupFor } from "../group-for.js";
import type { Loader } from "../loader.js";
import type { OboTerm } from "./obo-term.js";
import { readObo } from "./read-obo.js";
import { readOboGraphs } from "./read-obo-graphs.js";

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

import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Concept, Group } from "../../ontology/concept.js";
import { RefusedError } from "../../platform/errors.js";
import { linesOf, readText } from "../../platform/files/read-text.js";
import type { Entity } from "../drugs/scoring/annotations.js";

export const CONCEPT_TYPES = ["disease", "chemical"] as const;

export type ConceptType = (typeof CONCEPT_TYPES)[number];

const TREE_NUMBER = /^[A-NVZ]\d\d(?:\.|$)/;
/** Enzymes, proteins and classes of action, which the corpora do not count as chemicals. */
const UNANNOTATED = /^(?:D08|D12\.776|D27)/;
const BY_GROUP: Partial<Record<Group, ConceptType>> = { disorder: "disease", finding: "disease", drug: "chemical" };

/** What a PubTator corpus would call a MeSH concept: by its place in the trees, or its group where it has none. */
export function meshType({ types, group }: Concept): ConceptType | undefined {
  const places = types.filter((type) => TREE_NUMBER.test(type));
  if (places.length === 0) return BY_GROUP[group];
  if (places.some((place) => /^(?:C|F03)/.test(place))) return "disease";
  const isChemical = places.some((place) => place.startsWith("D")) && !places.some((place) => UNANNOTATED.test(place));
  return isChemical ? "chemical" : undefined;
}

export interface TypedConcept {
  type: ConceptType;
  /** With its source, as in `MESH:D003924`. */
  id: string;
  /** One of its mentions. */
  text: string;
}

export interface AnnotatedDocument {
  id: string;
  /** The title, a space and the abstract. */
  text: string;
  concepts: TypedConcept[];
  mentions: (Entity & { text: string })[];
}

/** The NCBI disease corpus has four types, all of them diseases. */
const DISEASE = /disease|modifier|composite/i;

function conceptsOf([, , , text, label, ids = ""]: string[]): TypedConcept[] {
  const type = /chemical/i.test(label) ? "chemical" : DISEASE.test(label) ? "disease" : undefined;
  const codes = ids.split(/[|+]/).map((code) => code.trim());
  return codes.flatMap((code) =>
    type && code && code !== "-1" ? { type, id: code.includes(":") ? code : `MESH:${code}`, text } : [],
  );
}

function readFile(path: string): AnnotatedDocument[] {
  const documents: AnnotatedDocument[] = [];
  for (const [index, line] of linesOf(readText(path)).entries()) {
    const document = documents.at(-1);
    const [, id, part, passage] = /^([^|\t]+)\|([ta])\|(.*)$/s.exec(line) ?? [];
    const cells = line.split("\t");
    if (part === "t") documents.push({ id, text: passage, concepts: [], mentions: [] });
    else if (part && id === document?.id) document.text += ` ${passage}`;
    else if (cells.length >= 4 && cells[0] === document?.id) {
      document.concepts.push(...conceptsOf(cells));
      const [, start, end, text, type] = cells;
      if (type && /^\d+$/.test(start)) document.mentions.push({ type, text, start: Number(start), end: Number(end) });
    } else if (line.trim() !== "") {
      throw new RefusedError(`${path}, line ${index + 1}: not a PubTator title, abstract, mention or relation.`);
    }
  }
  return documents;
}

/** Reads a PubTator file, or a folder of them. Relations are left out, and `concepts` has only diseases and chemicals. */
export function readPubtator(path: string): AnnotatedDocument[] {
  const names = statSync(path).isDirectory() ? readdirSync(path).sort() : undefined;
  const files = names?.filter((name) => /^(?!readme).*\.(?:txt|pubtator)(?:\.gz)?$/i.test(name));
  const documents = (files?.map((name) => join(path, name)) ?? [path]).flatMap(readFile);
  if (documents.length === 0) throw new RefusedError(`${path} holds no PubTator documents.`);
  return documents;
}

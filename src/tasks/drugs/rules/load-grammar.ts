import { packagePath } from "../../../platform/package.js";
import { readDataTable, splitCell } from "../../../platform/tables/read-data-table.js";
import { compilePatterns, literalsIn, type Patterns } from "./compile-patterns.js";
import { type WordEntry, WordTable } from "./word-table.js";

export interface Grammar {
  words: WordTable;
  signatures: Patterns;
  problems: Patterns;
  cues: Patterns;
  /** Lists of names in the starter vocabulary. */
  effects: Record<"drugs" | "treats" | "causes", string>[];
}

let grammar: Grammar | undefined;

/** The tables of `ontology/rules/relations`, compiled once a thread. */
export function loadGrammar(): Grammar {
  if (grammar) return grammar;
  const read = <Column extends string>(name: string) =>
    readDataTable<Column>(packagePath("ontology", "rules", "relations", `${name}.tsv`));
  const tables = ["signatures", "problems", "cues"].map(read<"name" | "scope" | "pattern">);
  const listed = read<"class" | "meaning" | "words">("words").flatMap((row) =>
    splitCell(row.words)
      .flatMap(spellingsOf)
      .map((text): WordEntry => ({ text, className: row.class, meaning: row.meaning })),
  );
  const literals = tables.flat().flatMap(({ pattern }) => literalsIn(pattern));
  const words = new WordTable([...listed, ...literals]);
  const [signatures, problems, cues] = tables.map((rows) => compilePatterns(rows, words));
  grammar = { words, signatures, problems, cues, effects: read("effects") };
  return grammar;
}

function spellingsOf(entry: string): string[] {
  if (entry.endsWith("(s)")) return [entry.slice(0, -3), `${entry.slice(0, -3)}s`];
  return [...new Set([entry, entry.replace(/\.$/, ""), entry.replaceAll(".", "")])];
}

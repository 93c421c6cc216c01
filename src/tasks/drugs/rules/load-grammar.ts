import { UNIT_PHRASES } from "../../../ontology/units.js";
import { packagePath } from "../../../platform/package.js";
import { readDataTable } from "../../../platform/tables/read-data-table.js";
import { readPhrases } from "../../../text/load-phrase-table.js";
import { classOfLiteral, compilePatterns, literalsIn, type Patterns } from "../../../text/patterns.js";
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
  const units = UNIT_PHRASES.filter(([, { only }]) => only !== "results");
  const listed = [...units, ...readPhrases("relations/words.tsv")].flatMap(([phrase, row]) =>
    spellingsOf(phrase).map((text): WordEntry => ({ text, className: row.class, meaning: row.code ?? row.meaning })),
  );
  const literals = tables
    .flat()
    .flatMap(({ pattern }) => literalsIn(pattern))
    .map((text) => ({ text, className: classOfLiteral(text), meaning: "" }));
  const words = new WordTable([...listed, ...literals]);
  const [signatures, problems, cues] = tables.map((rows) =>
    compilePatterns(rows, (className) => words.symbolsOf(className)),
  );
  grammar = { words, signatures, problems, cues, effects: read("effects") };
  return grammar;
}

/** "b.i.d." also stands for "b.i.d" and "bid". */
function spellingsOf(entry: string): string[] {
  return [...new Set([entry, entry.replace(/\.$/, ""), entry.replaceAll(".", "")])];
}

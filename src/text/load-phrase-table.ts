import { expandChoices } from "../platform/expand-choices.js";
import { packagePath } from "../platform/package.js";
import { readDataTable, splitCell } from "../platform/tables/read-data-table.js";
import { PhraseTable } from "./phrase-table.js";

/** The `phrases` column of a table in ontology/rules, each phrase with its row. */
export function readPhrases(name: string): [phrase: string, row: Record<string, string>][] {
  return readDataTable(packagePath("ontology", "rules", name)).flatMap((row) =>
    splitCell(row.phrases)
      .flatMap(expandChoices)
      .map((phrase): [string, Record<string, string>] => [phrase, row]),
  );
}

/** The same for looking up, each phrase with what `meaningOf` makes of its row. */
export function loadPhraseTable<Meaning>(
  name: string,
  meaningOf: (row: Record<string, string>) => Meaning,
): PhraseTable<Meaning> {
  const table = new PhraseTable<Meaning>();
  for (const [phrase, row] of readPhrases(name)) table.add(phrase, meaningOf(row));
  return table;
}

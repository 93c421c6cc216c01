import { basename, dirname } from "node:path";
import type { Database } from "better-sqlite3";
import { expandChoices } from "../../platform/expand-choices.js";
import { readDataTable, splitCell } from "../../platform/tables/read-data-table.js";
import { type Group, starterId, type TermKind } from "../concept.js";
import { ABSENT, SourceWriter } from "../store/source-writer.js";

type StarterEntry = Partial<Record<"name" | "type" | "parents" | "synonyms" | "abbreviations" | "brands", string>>;

/** A slip in one row must not stop all screening, so it is counted in the summary's `skipped` and left out. */
export function loadStarter(tables: readonly string[], database: Database): void {
  const writer = new SourceWriter(database);
  const loaded = new Map<string, { row: number; parents: string[] }>();
  for (const path of tables) {
    const group = basename(dirname(path)) as Group;
    for (const { name, type, parents = "", synonyms, abbreviations, brands } of readDataTable(path) as StarterEntry[]) {
      if (!name) continue;
      const id = starterId(name);
      if (loaded.has(id)) {
        writer.skip(`second row for "${name}", in ${group}/${basename(path)}`);
        continue;
      }
      const termsOf = (kind: TermKind, cell = "") => splitCell(cell).map((text) => ({ text, kind }));
      const terms = [
        ...termsOf("name", name),
        ...termsOf("synonym", synonyms).flatMap(({ text, kind }) =>
          expandChoices(text).map((text) => ({ text, kind })),
        ),
        ...termsOf("abbreviation", abbreviations),
        ...termsOf("brand", brands),
      ];
      const row = writer.add({ id, name, group, types: type ? [type] : [], terms });
      loaded.set(id, { row, parents: splitCell(parents) });
    }
  }
  const hierarchy = writer.hierarchy("STARTER", "curated");
  for (const { row, parents } of loaded.values()) {
    for (const name of parents) {
      const parent = loaded.get(starterId(name))?.row ?? ABSENT;
      if (parent === ABSENT) writer.skip(`links to "${name}", which no table has`);
      else writer.link(row, parent, hierarchy);
    }
  }
  writer.finish({ name: "Starter vocabulary (model-written)", role: "starter" });
}

import { scanNamedRows } from "../files/rows.js";
import type { EntryTerm } from "../store/entry.js";
import { type Loader, requiredFile } from "./loader.js";

export const loadDrugBank: Loader = async (files, writer) => {
  await scanNamedRows(requiredFile(files, "DrugBank vocabulary"), (column) => {
    const [id, nameAt, synonyms] = ["DrugBank ID", "Common name", "Synonyms"].map(column);
    return (row) => {
      const name = row.text(nameAt);
      const terms: EntryTerm[] = [{ text: name, kind: "name" }];
      for (const text of row.text(synonyms).split(" | ")) terms.push({ text: text.trim(), kind: "synonym" });
      writer.add({ id: `DRUGBANK:${row.text(id)}`, name, group: "drug", terms });
    };
  });
  return { name: "DrugBank" };
};

import { readSenseRules, type SenseRule } from "../../mapper/senses/sense-rules.js";
import { RefusedError } from "../../platform/errors.js";
import { plainName } from "../../platform/tables/find-header.js";
import { splitCell } from "../../platform/tables/read-data-table.js";
import { readTable } from "../../platform/tables/read-table.js";

/** Each short form's senses. A sense is its long form, then any other wordings. */
export type Inventory = Map<string, string[][]>;

const COLUMNS = {
  short: ["short form", "abbreviation", "sf", "abbr", "abr", "acronym", "short"],
  long: ["long form", "sense", "lf", "expansion", "meaning", "long"],
};

let builtIn: Map<string, SenseRule[]> | undefined;

/** The rows of abbreviations.tsv, and the mapper's for other short forms whose senses are all concepts. */
export function abbreviationRules(): Map<string, SenseRule[]> {
  builtIn ??= new Map([
    ...[...readSenseRules()].filter(
      ([form, rules]) => /^[A-Z]+$/.test(form) && rules.length > 1 && rules.every(({ sense }) => /^\w/.test(sense)),
    ),
    ...readSenseRules("abbreviations.tsv"),
  ]);
  return builtIn;
}

/** A user's table, with a row for each sense, or else the built-in inventory. Short forms are put in capitals. */
export async function readInventory(path?: string): Promise<Inventory> {
  if (!path)
    return new Map([...abbreviationRules()].map(([form, rules]) => [form, rules.map(({ sense }) => splitCell(sense))]));
  const inventory: Inventory = new Map();
  for await (const { values } of readTable(path, { columns: COLUMNS, required: ["short", "long"] })) {
    const [form, long] = [values.short.trim().toUpperCase(), values.long.trim()];
    const senses = inventory.get(form) ?? [];
    if (form && long && !senses.some(([name]) => plainName(name) === plainName(long)))
      inventory.set(form, [...senses, [long]]);
  }
  if (inventory.size === 0) throw new RefusedError(`${path} has no row with both a short form and a long form.`);
  return inventory;
}

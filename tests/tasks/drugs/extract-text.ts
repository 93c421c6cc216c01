import { openIndex } from "../../../src/indexing/open-index.js";
import { describeReading } from "../../../src/tasks/drugs/describe-reading.js";
import { createRulesReader } from "../../../src/tasks/drugs/rules/create-rules-reader.js";

const { mapper, ontology } = await openIndex();
const read = createRulesReader(ontology);

/** What the rules make of a text, with the starter vocabulary. */
export function extractText(text, note = {}) {
  const tagged = mapper.tag({ id: "1", patient: "1", text, ...note });
  return describeReading(read(tagged), tagged, ontology);
}

const MARK = /\[([^[\]=]+)(?:=\w+(?:>[^\]]+)?)?\]/g;

export const unmarked = (marked) => marked.replace(MARK, "$1");

/** The text with `[drug]` and `[value=Type]` marks. A value names its drugs, as `>drug`, unless it follows its only one. */
export function markRelations(text) {
  const { drugs } = extractText(text);
  const quote = ({ start, end }) => text.slice(start, end);
  const values = new Map();
  for (const drug of drugs) {
    for (const value of drug.values) {
      const key = `${value.start} ${value.type}`;
      values.set(key, { ...value, owners: [...(values.get(key)?.owners ?? []), drug] });
    }
  }
  const marks = [...values.values()].map(({ owners, ...value }) => {
    const follows = owners.length === 1 && owners[0] === drugs.findLast(({ start }) => start < value.start);
    return { ...value, label: `=${value.type}${follows ? "" : `>${owners.map(quote).join("+")}`}` };
  });
  let marked = text;
  for (const mark of [...drugs, ...marks].sort((a, b) => b.start - a.start)) {
    marked = `${marked.slice(0, mark.start)}[${quote(mark)}${mark.label ?? ""}]${marked.slice(mark.end)}`;
  }
  return marked;
}

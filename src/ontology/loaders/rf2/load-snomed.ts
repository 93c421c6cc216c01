import { RefusedError } from "../../../platform/errors.js";
import { FieldTable } from "../../files/field-table.js";
import type { Row } from "../../files/row.js";
import type { EntryTerm } from "../../store/entry.js";
import { ABSENT, type SourceWriter } from "../../store/source-writer.js";
import { groupFor, splitSemanticTag } from "../group-for.js";
import type { KnownFile, Loader } from "../loader.js";
import { releaseTypeOf } from "./choose-rf2-files.js";
import { readDescriptions, type SnomedConcept } from "./read-descriptions.js";
import { isActive, scanCurrentRows } from "./scan-current-rows.js";

/** Whether links among `count` rows, given as parallel lists, ever lead back to where they began. */
function hasLoop(count: number, children: readonly number[], parents: readonly number[]): boolean {
  const childCounts = new Int32Array(count);
  const firstLink = new Int32Array(count).fill(-1);
  const nextLink = new Int32Array(children.length);
  for (const [link, child] of children.entries()) {
    childCounts[parents[link]]++;
    nextLink[link] = firstLink[child];
    firstLink[child] = link;
  }
  // Peeling off leaves, and then what becomes a leaf, leaves rows over only if there is a loop.
  const peeled = [...childCounts.keys()].filter((row) => childCounts[row] === 0);
  for (const row of peeled) {
    for (let link = firstLink[row]; link >= 0; link = nextLink[link]) {
      if (--childCounts[parents[link]] === 0) peeled.push(parents[link]);
    }
  }
  return peeled.length < count;
}

const [ROOT, IS_A, INFERRED] = ["138875005", "116680003", "900000000000011006"];
const HAS_INGREDIENT = ["127489000", "762949000"];
/** SAME AS, REPLACED BY, POSSIBLY EQUIVALENT TO and WAS A. */
const SUCCESSIONS = ["900000000000527005", "900000000000526001", "900000000000523009", "900000000000528000"];

const NO_BASE =
  "These SNOMED CT files are an extension or a delta. Name them in one command together with the edition that they build on.";

export const loadSnomed: Loader = async (files, writer, filters) => {
  const filesOf = (wanted: KnownFile["kind"]) => files.filter(({ kind }) => kind === wanted);
  if (files.every((file) => releaseTypeOf(file) === "Delta")) throw new RefusedError(NO_BASE);
  const ids = new FieldTable();
  const concepts: SnomedConcept[] = [];
  await scanCurrentRows(filesOf("RF2 concept file"), (row) => {
    const id = `SNOMED:${row.text(0)}`;
    concepts[ids.add(row, 0)] = { id, isActive: isActive(row), fullName: "", preferred: "", rank: 99, synonyms: "" };
  });
  const missing = (["RF2 concept file", "RF2 description file"] as const).find((kind) => filesOf(kind).length === 0);
  if (missing) throw new RefusedError(`Found ${files.map(({ path }) => path).join(", ")}, but no ${missing}.`);
  const hasRoot = concepts.some(({ id }) => id === `SNOMED:${ROOT}`);
  const conceptAt = (row: Row, field: number) => concepts[ids.indexOf(row, field)] as SnomedConcept | undefined;
  await readDescriptions(files, conceptAt, writer, filters);
  const rows = Int32Array.from(concepts, (concept) => (concept.isActive ? writeConcept(concept, writer) : ABSENT));
  await link(filesOf("RF2 relationship file"), writer, rows.length, (row, field) => {
    const index = ids.indexOf(row, field);
    if (!hasRoot && !concepts[index]?.isActive) throw new RefusedError(NO_BASE);
    return rows[index] ?? ABSENT;
  });

  const successors = new Map(concepts.filter(({ isActive }) => !isActive).map(({ id }) => [id, [] as string[]]));
  await scanCurrentRows(filesOf("RF2 association file"), (row) => {
    if (!isActive(row) || !SUCCESSIONS.some((refset) => row.is(4, refset))) return;
    successors.get(`SNOMED:${row.text(5)}`)?.push(`SNOMED:${row.text(6)}`);
  });
  for (const [id, others] of successors) writer.retire(id, others);
  const dates = filesOf("RF2 concept file").flatMap(({ path }) => /_(\d{8})\.\w+(\.gz)?$/.exec(path)?.[1] ?? []);
  return { name: "SNOMED CT", version: dates.sort().at(-1) };
};

function writeConcept({ id, fullName, preferred, synonyms }: SnomedConcept, writer: SourceWriter): number {
  const [untagged, tag] = splitSemanticTag(fullName);
  const texts = synonyms.split("\n");
  const name = preferred || untagged || texts[0];
  const terms: EntryTerm[] = [{ text: name, kind: "name" }];
  for (const text of [untagged, ...texts]) terms.push({ text, kind: "synonym" });
  const types = tag ? [tag] : [];
  return writer.add({ id, name: name || id, group: groupFor("snomed", types) ?? "other", types, terms });
}

async function link(
  files: readonly KnownFile[],
  writer: SourceWriter,
  count: number,
  rowAt: (row: Row, field: number) => number,
): Promise<void> {
  if (files.length === 0) writer.warn("There is no relationship file, so SNOMED CT concepts have no descendants.");
  const [isA, drug] = [writer.hierarchy("SNOMED", "is-a"), writer.hierarchy("SNOMED", "drug")];
  const [children, parents]: number[][] = [[], []];
  await scanCurrentRows(files, (row) => {
    if (!isActive(row) || !row.is(8, INFERRED)) return;
    if (row.is(7, IS_A)) {
      const [child, parent] = [rowAt(row, 4), rowAt(row, 5)];
      writer.link(child, parent, isA);
      if (child === ABSENT || parent === ABSENT || child === parent) return;
      children.push(child);
      parents.push(parent);
    } else if (HAS_INGREDIENT.some((type) => row.is(7, type))) writer.link(rowAt(row, 4), rowAt(row, 5), drug);
    else writer.skip("relationships other than is-a and ingredient");
  });
  if (hasLoop(count, children, parents)) {
    writer.warn("The is-a links hold a loop. The concepts on it count as descendants of each other.");
  }
}

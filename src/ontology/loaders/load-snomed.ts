import { basename, dirname } from "node:path";
import { RefusedError } from "../../platform/errors.js";
import { FieldTable, memoizeField, type ReleaseRow, scanRows } from "../files/rows.js";
import type { EntryTerm } from "../store/entry.js";
import { ABSENT, type SourceWriter } from "../store/source-writer.js";
import { groupFor, type KnownFile, keepsLanguage, type Loader, type LoadFilters, splitSemanticTag } from "./loader.js";

const RELEASE_TYPES = ["Snapshot", "Full", "Delta"];

/** A file whose name says none is read like a Full one, which is right for any. */
function releaseTypeOf({ path }: KnownFile): string {
  return RELEASE_TYPES.find((type) => basename(path).includes(type)) ?? "Full";
}

/** One zip holds the same content as Snapshot, Full and Delta: this keeps the handiest of each package. */
export function chooseRf2Files(files: readonly KnownFile[]): KnownFile[] {
  const packageOf = ({ path }: KnownFile) => dirname(path).replace(/[/\\]?\b(Snapshot|Full|Delta)([/\\].*)?$/, "");
  const rankOf = (file: KnownFile) => RELEASE_TYPES.indexOf(releaseTypeOf(file));
  const wanted = files.filter(({ path }) => !/_(StatedRelationship|TextDefinition)_/.test(basename(path)));
  return wanted.filter(
    (file) =>
      !wanted.some(
        (other) => other.kind === file.kind && packageOf(other) === packageOf(file) && rankOf(other) < rankOf(file),
      ),
  );
}

const [ID, EFFECTIVE_TIME] = [0, 1];
const SHAPE = { delimiter: "\t" };
const UNPUBLISHED = 99_999_999;

const isActive = (row: ReleaseRow) => row.is(2, "1");

function timeOf(row: ReleaseRow): number {
  const time = row.number(EFFECTIVE_TIME, 0, 8);
  return time < 0 ? UNPUBLISHED : time;
}

/**
 * Gives the newest row of each id across the files, active or not: filtering first would revive what a later row
 * retired. A Snapshot has each id once, so the largest is read just once, and only the others' ids are remembered.
 */
async function scanCurrentRows(files: readonly KnownFile[], onRow: (row: ReleaseRow) => void): Promise<void> {
  const [main] = files.filter((file) => releaseTypeOf(file) === "Snapshot").sort((a, b) => b.size - a.size);
  const others = files.filter((file) => file !== main);
  const ids = new FieldTable();
  const times: number[] = [];
  const winners: number[] = [];
  let position = 0;
  for (const file of others) {
    await scanRows(file, SHAPE, (row) => {
      const id = ids.add(row, ID);
      position++;
      if (id < times.length && timeOf(row) < times[id]) return;
      times[id] = timeOf(row);
      winners[id] = position;
    });
  }
  if (main) {
    await scanRows(main, SHAPE, (row) => {
      const id = ids.indexOf(row, ID);
      if (id >= 0 && timeOf(row) <= times[id]) return;
      if (id >= 0) winners[id] = 0;
      onRow(row);
    });
  }
  position = 0;
  for (const file of others) {
    await scanRows(file, SHAPE, (row) => {
      if (winners[ids.indexOf(row, ID)] === ++position) onRow(row);
    });
  }
}

const [FULL_NAME, SYNONYM, PREFERRED] = ["900000000000003001", "900000000000013009", "900000000000548007"];
const [US, GB, NHS_CLINICAL] = ["900000000000509007", "900000000000508004", "999001261000000100"];

/** The language reference sets of a dialect, best first. */
const DIALECTS: Record<string, string[]> = { us: [US, NHS_CLINICAL, GB], gb: [NHS_CLINICAL, GB, US] };

interface SnomedConcept {
  id: string;
  isActive: boolean;
  fullName: string;
  preferred: string;
  /** Of the reference set that prefers `preferred`. Lower is better. */
  rank: number;
  /** A line each: millions of small arrays would cost more than the text. */
  synonyms: string;
}

/** Fills in the names of active concepts. */
async function readDescriptions(
  files: readonly KnownFile[],
  conceptAt: (row: ReleaseRow, field: number) => SnomedConcept | undefined,
  writer: SourceWriter,
  filters: LoadFilters,
): Promise<void> {
  const { preferred, ranks } = await readPreferred(files, filters);
  const hasLanguage = memoizeField(5, (language) => keepsLanguage(filters, language));
  let unmatched = preferred.size;
  const descriptions = files.filter(({ kind }) => kind === "RF2 description file");
  await scanCurrentRows(descriptions, (row) => {
    const choice = preferred.indexOf(row, 0);
    if (choice >= 0) unmatched--;
    if (!isActive(row)) return writer.skip("inactive descriptions");
    const concept = conceptAt(row, 4);
    if (!concept?.isActive) return writer.skip("descriptions of concepts that are retired or absent");
    // The semantic tag is wanted whatever the language, and only the English name is sure to have one.
    if (row.is(6, FULL_NAME)) {
      if (concept.fullName === "" || row.is(5, "en")) concept.fullName = row.text(7);
    } else if (!hasLanguage(row)) writer.skip("names in other languages");
    else if (row.is(6, SYNONYM)) {
      const text = row.text(7);
      concept.synonyms += `${text}\n`;
      if (choice < 0 || ranks[choice] >= concept.rank) return;
      concept.preferred = text;
      concept.rank = ranks[choice];
    }
  });
  writer.skip("language rows that name no description", unmatched);
}

async function readPreferred(files: readonly KnownFile[], { dialect = "us" }: LoadFilters) {
  const refsets = /^\d+$/.test(dialect) ? [dialect, ...DIALECTS.us] : DIALECTS[dialect.toLowerCase()];
  if (!Array.isArray(refsets)) throw new RefusedError("The dialect must be us, gb or a language reference set's id.");
  const rankOf = memoizeField(4, (refset) => refsets.indexOf(refset));
  const preferred = new FieldTable();
  const ranks: number[] = [];
  const languages = files.filter(({ kind }) => kind === "RF2 language file");
  await scanCurrentRows(languages, (row) => {
    if (!isActive(row) || !row.is(6, PREFERRED)) return;
    const rank = rankOf(row);
    if (rank < 0) return;
    const description = preferred.add(row, 5);
    ranks[description] = Math.min(rank, ranks[description] ?? rank);
  });
  if (/^\d+$/.test(dialect) && !ranks.includes(0)) {
    throw new RefusedError(`The release has no language reference set ${dialect}.`);
  }
  return { preferred, ranks };
}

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
  // Peeling off leaves, and then what becomes a leaf, removes every row unless there is a loop.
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
  const conceptAt = (row: ReleaseRow, field: number) => concepts[ids.indexOf(row, field)] as SnomedConcept | undefined;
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
  rowAt: (row: ReleaseRow, field: number) => number,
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

import { UnreadableError } from "../../platform/errors.js";
import type { Group } from "../concept.js";
import { memoizeField } from "../files/field-table.js";
import { cutShort, type ReleaseFile } from "../files/release-file.js";
import { type Row, scanRows } from "../files/rows.js";
import { ABSENT, type SourceWriter } from "../store/source-writer.js";
import { groupFor, type KnownFile, type Loader, onlyFile, requiredFile } from "./loader.js";
import { type Atom, rrfShape, scanAtoms, scanRelations, termsAndCodes } from "./rrf.js";

/** A CUI is a letter and seven digits, so an array can be indexed by it. */
const CUI_COUNT = 10_000_000;

const cuiAt = (row: Row, field: number) => row.number(field, 1, 7);

/** Returns a check that a table had as many rows as MRFILES lists for it. */
async function readRowCounts(mrfiles?: ReleaseFile): Promise<(file: KnownFile, rows: number) => void> {
  const listed = new Map<string, number>();
  if (mrfiles) await scanRows(mrfiles, rrfShape(6), (row) => listed.set(row.text(0), row.number(4)));
  return (file, rows) => {
    const expected = listed.get(`${file.kind}.RRF`) ?? 0;
    if (rows >= expected) return;
    throw cutShort(
      file,
      `it has ${rows} rows, but MRFILES lists ${expected} (if you cut it on purpose, leave MRFILES out)`,
    );
  };
}

/** By source, then term type. Higher is better. */
async function readRanks(mrrank?: ReleaseFile): Promise<Map<string, number>> {
  const ranks = new Map<string, number>();
  if (mrrank) await scanRows(mrrank, rrfShape(4), (row) => ranks.set(`${row.text(1)}|${row.text(2)}`, row.number(0)));
  return ranks;
}

/** The semantic types of every CUI. Millions of concepts share a few thousand combinations, each held once. */
class SemanticTypes {
  private readonly combinations: { types: string[]; next: Map<string, number> }[] = [{ types: [], next: new Map() }];
  private readonly byCui = new Int32Array(CUI_COUNT);

  read(mrsty: ReleaseFile): Promise<number> {
    const typeOf = memoizeField(1, (type) => type);
    return scanRows(mrsty, rrfShape(6), (row) => {
      const [cui, type] = [cuiAt(row, 0), typeOf(row)];
      if (cui < 0) return;
      const { types, next } = this.combinations[this.byCui[cui]];
      if (!next.has(type)) next.set(type, this.combinations.push({ types: [...types, type], next: new Map() }) - 1);
      this.byCui[cui] = next.get(type) ?? 0;
    });
  }

  of(cui: number): readonly string[] {
    return this.combinations[this.byCui[cui]].types;
  }
}

function readRetired(mrcui: ReleaseFile, writer: SourceWriter): Promise<number> {
  return scanRows(mrcui, rrfShape(7), (row) => {
    writer.retire(`UMLS:${row.text(0)}`, row.is(5, "") ? [] : [`UMLS:${row.text(5)}`]);
  });
}

const UNSEEN = -2;

/** MRCONSO comes sorted by concept, so each is written as soon as its last row has passed. */
export const loadUmls: Loader = async (files, writer, filters) => {
  const mrconso = requiredFile(files, "MRCONSO");
  const [mrsty, mrrel, mrcui] = (["MRSTY", "MRREL", "MRCUI"] as const).map((kind) => onlyFile(files, kind));
  const checkRows = await readRowCounts(onlyFile(files, "MRFILES"));
  const ranks = await readRanks(onlyFile(files, "MRRANK"));
  const semanticTypes = new SemanticTypes();
  if (mrsty) checkRows(mrsty, await semanticTypes.read(mrsty));

  const rows = new Int32Array(CUI_COUNT).fill(UNSEEN);
  const loadedSources = new Set<string>();
  let [cui, id, untyped] = [-1, "", 0];
  let atoms: Atom[] = [];

  function writeConcept(): void {
    if (atoms.length === 0) return;
    const types = semanticTypes.of(cui);
    if (types.length === 0) untyped++;
    const group = types.length > 0 ? groupFor("umls", types) : (guessGroup(atoms) ?? filters.defaultGroup);
    const { name, terms, codes } = termsAndCodes(id, atoms, chooseName(atoms, ranks));
    rows[cui] = writer.add({ id, name, terms, codes, types, group: group ?? "other" });
    atoms = [];
  }

  const rowCount = await scanAtoms(mrconso, writer, filters, {
    onAtom(atom, row) {
      const next = cuiAt(row, 0);
      if (next < 0) return writer.skip("names whose concept has no UMLS CUI");
      if (next !== cui) {
        writeConcept();
        if (rows[next] !== UNSEEN) {
          throw new UnreadableError(mrconso.path, "the rows are not in order of CUI; sort the file first", row.line);
        }
        cui = next;
        id = `UMLS:${row.text(0)}`;
      }
      loadedSources.add(atom.source);
      atoms.push(atom);
    },
    onObsolete: (code, row) => writer.retire(code, [`UMLS:${row.text(0)}`]),
  });
  writeConcept();
  checkRows(mrconso, rowCount);
  if (untyped > 0) writer.warn(`${untyped} concepts have no type in MRSTY; their sources decided their groups.`);

  if (mrrel) {
    const count = await scanRelations(mrrel, writer, loadedSources, (row, field) => {
      const found = cuiAt(row, field);
      return found < 0 ? ABSENT : Math.max(rows[found], ABSENT);
    });
    checkRows(mrrel, count);
  } else writer.warn("There is no MRREL, so UMLS concepts have no descendants.");
  if (mrcui) checkRows(mrcui, await readRetired(mrcui, writer));
  const versions = mrconso.path.toUpperCase().match(/\d{4}A[A-D]/g);
  return { name: "UMLS", version: versions?.at(-1) };
};

function chooseName(atoms: readonly Atom[], ranks: ReadonlyMap<string, number>): Atom {
  const rankOf = ({ source, termType }: Atom) => ranks.get(`${source}|${termType}`) ?? 0;
  return (
    atoms.find(({ isPreferred }) => isPreferred) ??
    atoms.reduce((best, atom) => (rankOf(atom) > rankOf(best) ? atom : best))
  );
}

function guessGroup(atoms: readonly Atom[]): Group | undefined {
  const tags = atoms.map(({ tag }) => tag ?? "");
  const vocabularies = atoms.map(({ vocabulary }) => vocabulary);
  return groupFor("snomed", tags) ?? groupFor("vocabulary", vocabularies);
}

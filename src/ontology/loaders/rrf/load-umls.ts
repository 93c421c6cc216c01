import { UnreadableError } from "../../../platform/unreadable-error.js";
import type { Group } from "../../concept.js";
import { ABSENT } from "../../store/source-writer.js";
import { groupFor } from "../group-for.js";
import { type Loader, onlyFile, requiredFile } from "../loader.js";
import { type Atom, scanAtoms, termsAndCodes } from "./scan-atoms.js";
import { scanRelations } from "./scan-relations.js";
import { CUI_COUNT, cuiAt, readRanks, readRetired, readRowCounts, SemanticTypes } from "./umls-tables.js";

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
  return {
    name: "UMLS",
    version: mrconso.path
      .match(/\d{4}A[A-D]/gi)
      ?.at(-1)
      ?.toUpperCase(),
  };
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

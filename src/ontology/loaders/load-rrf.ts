import { append } from "../../platform/collections.js";
import { UnreadableError } from "../../platform/errors.js";
import type { Group } from "../concept.js";
import { cutShort, type ReleaseFile } from "../files/release-file.js";
import { memoizeField, type ReleaseRow, scanRows } from "../files/rows.js";
import type { Hierarchy } from "../ontology.js";
import { idFor, prefixFor } from "../parse-code.js";
import type { EntryTerm, EntryTermKind } from "../store/entry.js";
import { ABSENT, type SourceWriter } from "../store/source-writer.js";
import {
  createSourceFilter,
  groupFor,
  type KnownFile,
  keepsLanguage,
  type Loader,
  type LoadFilters,
  onlyFile,
  requiredFile,
  splitSemanticTag,
} from "./loader.js";

const [LAT, TS, STT, ISPREF, SAB, TTY, CODE, STR, SUPPRESS] = [1, 2, 4, 6, 11, 12, 13, 14, 16];
const KINDS: Record<string, EntryTermKind> = { AB: "abbreviation", ACR: "abbreviation", BN: "brand" };

/** One row of MRCONSO or RXNCONSO: one source's name for a concept. */
interface Atom extends EntryTerm {
  source: string;
  vocabulary: string;
  termType: string;
  /** The source's own id for the concept. */
  code: string | undefined;
  isPreferred: boolean;
  /** SNOMED CT's semantic tag, cut from a fully specified name. */
  tag: string | undefined;
}

interface AtomReader {
  onAtom(atom: Atom, row: ReleaseRow): void;
  /** For a code that its source has withdrawn. */
  onObsolete(code: string, row: ReleaseRow): void;
}

/** Every row ends with the delimiter, which makes one more field than the table has columns. */
const rrfShape = (columns: number) => ({ delimiter: "|", fields: columns + 1 });

/** Reads the usable atoms of the wanted languages and sources, counts the others, and returns the number of rows. */
async function scanAtoms(
  file: ReleaseFile,
  writer: SourceWriter,
  filters: LoadFilters,
  reader: AtomReader,
): Promise<number> {
  const sourceFilter = createSourceFilter(filters);
  const hasLanguage = memoizeField(LAT, (language) => keepsLanguage(filters, language));
  const sourceOf = memoizeField(SAB, (name) => ({ name, vocabulary: prefixFor(name), kept: sourceFilter.keeps(name) }));
  const termTypeOf = memoizeField(TTY, (name) => ({ name, kind: KINDS[name] ?? "synonym" }));
  const skipped = { languages: 0, sources: 0, suppressed: 0 };
  const rows = await scanRows(file, rrfShape(18), (row) => {
    const source = sourceOf(row);
    if (!hasLanguage(row)) return skipped.languages++;
    if (!source.kept) return skipped.sources++;
    const code = row.is(CODE, "NOCODE") || row.is(CODE, "") ? undefined : idFor(source.vocabulary, row.text(CODE));
    if (!row.is(SUPPRESS, "N") && !row.is(SUPPRESS, "")) {
      if (code && row.is(SUPPRESS, "O")) reader.onObsolete(code, row);
      return skipped.suppressed++;
    }
    const { name: termType, kind } = termTypeOf(row);
    let text = row.text(STR);
    let tag: string | undefined;
    if (termType === "FN" && source.vocabulary === "SNOMED") [text, tag] = splitSemanticTag(text);
    const isPreferred = row.is(TS, "P") && row.is(STT, "PF") && row.is(ISPREF, "Y") && row.is(LAT, "ENG");
    reader.onAtom(
      { text, kind, source: source.name, vocabulary: source.vocabulary, termType, code, isPreferred, tag },
      row,
    );
  });
  sourceFilter.check();
  writer.skip("names in other languages", skipped.languages);
  writer.skip("names from other sources", skipped.sources);
  writer.skip("names that are obsolete or suppressed", skipped.suppressed);
  return rows;
}

/** What the atoms of one concept give its entry, with `best` as the name. */
function termsAndCodes(id: string, atoms: readonly Atom[], best: Atom) {
  const codes = new Set<string>();
  for (const { code } of atoms) if (code && code !== id) codes.add(code);
  const name: EntryTerm = { text: best.text, kind: best.kind === "brand" ? "brand" : "name" };
  return { id, name: best.text, terms: [name, ...atoms], codes: [...codes] };
}

const [FIRST, REL, SECOND, RELA, REL_SAB, REL_SUPPRESS] = [0, 3, 4, 7, 10, 14];

/** By vocabulary, the labels under which the second concept is a product or form of the first. */
const PRODUCT_OF: Record<string, readonly string[]> = {
  RXNORM: [
    "tradename_of",
    "form_of",
    "has_part",
    "has_ingredient",
    "has_ingredients",
    "has_precise_ingredient",
    "consists_of",
    "contains",
  ],
  SNOMED: ["has_active_ingredient", "has_precise_active_ingredient"],
};

/**
 * Links concepts by MRREL or RXNREL, and returns the number of rows. A row says what its second concept is to its
 * first. Each link is also written the other way round, and that row is passed over.
 */
function scanRelations(
  file: ReleaseFile,
  writer: SourceWriter,
  loadedSources: ReadonlySet<string>,
  rowOf: (row: ReleaseRow, field: number) => number,
): Promise<number> {
  const labelOf = memoizeField(RELA, (label) => label);
  const sourceOf = memoizeField(REL_SAB, (name) => {
    const vocabulary = prefixFor(name);
    const numbers: Partial<Record<Hierarchy["kind"], number>> = {};
    const hierarchy = (kind: Hierarchy["kind"]) => (numbers[kind] ??= writer.hierarchy(vocabulary, kind));
    return loadedSources.has(name) ? { hierarchy, products: PRODUCT_OF[vocabulary] } : undefined;
  });
  return scanRows(file, rrfShape(16), (row) => {
    const source = sourceOf(row);
    if (!source || row.is(FIRST, "") || !(row.is(REL_SUPPRESS, "N") || row.is(REL_SUPPRESS, ""))) return;
    if (row.is(REL, "PAR")) {
      const kind = row.is(RELA, "inverse_isa") ? "is-a" : "narrower";
      writer.link(rowOf(row, FIRST), rowOf(row, SECOND), source.hierarchy(kind));
    } else if (source.products?.includes(labelOf(row))) {
      writer.link(rowOf(row, SECOND), rowOf(row, FIRST), source.hierarchy("drug"));
    }
  });
}

/** A CUI is a letter and seven digits, so an array can be indexed by it. */
const CUI_COUNT = 10_000_000;

const cuiAt = (row: ReleaseRow, field: number) => row.number(field, 1, 7);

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

const SYNONYM_TYPES = ["SY", "TMSY", "PSN", "ET"];
const DOSE_FORM_TYPES = ["DF", "DFG"];

export const loadRxNorm: Loader = async (files, writer, filters) => {
  const rxnconso = requiredFile(files, "RXNCONSO");
  const concepts = new Map<number, Atom[]>();
  await scanAtoms(rxnconso, writer, filters, {
    onAtom: (atom, row) => append(concepts, row.number(0), atom),
    onObsolete: (code) => writer.retire(code, []),
  });
  const rows = new Map<number, number>();
  for (const [rxcui, atoms] of concepts) {
    // RxNorm leaves empty the columns by which UMLS marks a preferred name.
    const best = atoms.find(({ source, termType }) => source === "RXNORM" && !SYNONYM_TYPES.includes(termType));
    if (!best) {
      writer.skip("concepts that RxNorm itself does not name");
      continue;
    }
    const group = DOSE_FORM_TYPES.includes(best.termType) ? "other" : "drug";
    rows.set(rxcui, writer.add({ ...termsAndCodes(`RXNORM:${rxcui}`, atoms, best), group, types: [best.termType] }));
  }
  const rxnrel = onlyFile(files, "RXNREL");
  if (!rxnrel) writer.warn("There is no RXNREL, so ingredients are not linked to their brands and products.");
  else await scanRelations(rxnrel, writer, new Set(["RXNORM"]), (row, field) => rows.get(row.number(field)) ?? ABSENT);
  return { name: "RxNorm", whole: ["RXNORM"], version: /RxNorm_\w*?(\d{8})/i.exec(rxnconso.path)?.[1] };
};

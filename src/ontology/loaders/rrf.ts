import type { Hierarchy } from "../concept-graph.js";
import { memoizeField } from "../files/field-table.js";
import type { ReleaseFile } from "../files/release-file.js";
import { type Row, scanRows } from "../files/rows.js";
import { idFor, prefixFor } from "../parse-code.js";
import type { EntryTerm, EntryTermKind } from "../store/entry.js";
import type { SourceWriter } from "../store/source-writer.js";
import { createSourceFilter, keepsLanguage, type LoadFilters, splitSemanticTag } from "./loader.js";

const [LAT, TS, STT, ISPREF, SAB, TTY, CODE, STR, SUPPRESS] = [1, 2, 4, 6, 11, 12, 13, 14, 16];
const KINDS: Record<string, EntryTermKind> = { AB: "abbreviation", ACR: "abbreviation", BN: "brand" };

/** One row of MRCONSO or RXNCONSO: one source's name for a concept. */
export interface Atom extends EntryTerm {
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
  onAtom(atom: Atom, row: Row): void;
  /** For a code that its source has withdrawn. */
  onObsolete(code: string, row: Row): void;
}

/** Every row ends with the delimiter, which makes one more field than the table has columns. */
export const rrfShape = (columns: number) => ({ delimiter: "|", fields: columns + 1 });

/** Reads the usable atoms of the wanted languages and sources, counts the others, and returns the number of rows. */
export async function scanAtoms(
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
export function termsAndCodes(id: string, atoms: readonly Atom[], best: Atom) {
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
export function scanRelations(
  file: ReleaseFile,
  writer: SourceWriter,
  loadedSources: ReadonlySet<string>,
  rowOf: (row: Row, field: number) => number,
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

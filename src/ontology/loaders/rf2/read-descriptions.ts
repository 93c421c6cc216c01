import { RefusedError } from "../../../platform/errors.js";
import { FieldTable, memoizeField } from "../../files/field-table.js";
import type { Row } from "../../files/row.js";
import type { SourceWriter } from "../../store/source-writer.js";
import { keepsLanguage } from "../filters.js";
import type { KnownFile, LoadFilters } from "../loader.js";
import { isActive, scanCurrentRows } from "./scan-current-rows.js";

const [FULL_NAME, SYNONYM, PREFERRED] = ["900000000000003001", "900000000000013009", "900000000000548007"];
const [US, GB, NHS_CLINICAL] = ["900000000000509007", "900000000000508004", "999001261000000100"];

/** The language reference sets of a dialect, best first. */
const DIALECTS: Record<string, string[]> = { us: [US, NHS_CLINICAL, GB], gb: [NHS_CLINICAL, GB, US] };

export interface SnomedConcept {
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
export async function readDescriptions(
  files: readonly KnownFile[],
  conceptAt: (row: Row, field: number) => SnomedConcept | undefined,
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

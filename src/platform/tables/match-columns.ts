/** The names that each column may have, most preferred first. */
export type ColumnNames<Column extends string> = Record<Column, readonly string[]>;

// As in "DOB (mm/dd/yyyy)".
const DATE_PATTERN = /[\s([](?:[dmy]{1,4}[-/. ]){2}[dmy]{1,4}\b.*/i;

/** "Note ID", "note_id" and "NoteId" all give "noteid". */
export function plainName(name: string): string {
  return (
    name
      .normalize("NFKC")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "") || name.trim()
  );
}

/** Where each column is among `header`, for those that are there. */
export function matchColumns<Column extends string>(
  header: readonly string[],
  columns: ColumnNames<Column>,
): Partial<Record<Column, number>> {
  const plainHeader = header.map((name) => plainName(name.replace(DATE_PATTERN, "")));
  const positions: Partial<Record<Column, number>> = {};
  for (const column of Object.keys(columns) as Column[]) {
    const position = columns[column].map((name) => plainHeader.indexOf(plainName(name))).find((at) => at >= 0);
    if (position !== undefined) positions[column] = position;
  }
  return positions;
}

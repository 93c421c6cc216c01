import type { SourceSummary } from "../../ontology/store/entry.js";
import { formatCount } from "../../platform/format-count.js";
import { formatTable, printable } from "../../platform/tables/format-table.js";

/** A row for each source, then what each skipped and why. */
export function formatSources(sources: readonly SourceSummary[]): string {
  const rows = sources.map(({ name, version = "", concepts, terms, links, retired }) => [
    name,
    version,
    ...[concepts, terms, links, retired].map(formatCount),
  ]);
  const notes = sources.flatMap(({ name, skipped, warnings }) =>
    [...Object.entries(skipped).map(([reason, count]) => `skipped ${reason}: ${formatCount(count)}`), ...warnings].map(
      (note) => printable(`${name}: ${note}`),
    ),
  );
  const table = formatTable(["Source", "Version", "Concepts", "Terms", "Links", "Retired ids"], rows);
  return notes.length > 0 ? `${table}\n\n${notes.join("\n")}` : table;
}

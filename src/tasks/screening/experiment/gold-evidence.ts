import { idValue } from "../../../input/cell-value.js";
import { USUAL_COLUMNS } from "../../../input/note-columns.js";
import { createGrounder, type Grounder } from "../../../models/asking/create-grounder.js";
import { append, cached } from "../../../platform/collections.js";
import { UnreadableError } from "../../../platform/errors.js";
import { plainName } from "../../../platform/tables/match-columns.js";
import { readTable } from "../../../platform/tables/read-table.js";
import type { Chart } from "../chart.js";
import type { GoldLabels } from "../scoring/gold-labels.js";
import type { Evidence } from "../verdict.js";

/** The places in a patient's record of the quotes behind a criterion's gold label. */
export type GoldEvidence = (chart: Chart, criterion: string) => Evidence[];

const COLUMNS = {
  patient: [...USUAL_COLUMNS.patient, ...USUAL_COLUMNS.id],
  criterion: ["criterion", "criterion_id", "criteria", "tag"],
  quote: ["quote", "evidence", "text", "sentence"],
};

/** Reads a table with a row a quote. A quote that cannot be used would lower the ceiling unseen, so each is reported. */
export async function readGoldEvidence(
  path: string,
  gold: GoldLabels,
  onWarning?: (message: string) => void,
): Promise<GoldEvidence> {
  const warn = (line: number, problem: string) => onWarning?.(`${path}, line ${line}: ${problem}`);
  const rows = new Map<string, { quote: string; line: number }[]>();
  const required = ["patient", "criterion", "quote"] as const;
  for await (const { values, line } of readTable(path, { columns: COLUMNS, required })) {
    const [criterion, patient = "", quote] = [
      plainName(values.criterion),
      idValue(values.patient),
      values.quote.trim(),
    ];
    if (!quote) continue;
    const key = `${criterion} ${patient}`;
    if (gold.patients.get(patient)?.has(criterion)) append(rows, key, { quote, line });
    else warn(line, "the gold has no label for this patient and criterion");
  }
  if (rows.size === 0) throw new UnreadableError(path, "it has no quote for any patient and criterion in the gold");
  const grounders = new WeakMap<Chart, Grounder[]>();
  return (chart, criterion) =>
    (rows.get(`${plainName(criterion)} ${chart.notes[0]?.note.patient}`) ?? []).flatMap(({ quote, line }) => {
      const inNotes = cached(grounders, chart, () => chart.notes.map(({ note }) => createGrounder(note.text)));
      const places = chart.notes.flatMap(({ note }, at) =>
        inNotes[at].places(quote).flatMap(({ start, end, match }) => (match === "fuzzy" ? [] : { note, start, end })),
      );
      if (places.length === 0) warn(line, "the quote is not in the patient's record");
      return places;
    });
}

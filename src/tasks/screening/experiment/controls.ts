import { takeTokens } from "../../../evaluation/compare/experiment.js";
import { seededRandom } from "../../../evaluation/compare/seeded-random.js";
import { idValue } from "../../../input/cell-value.js";
import { USUAL_COLUMNS } from "../../../input/note-columns.js";
import { createGrounder, type Grounder } from "../../../models/asking/create-grounder.js";
import { estimateTokens } from "../../../models/chat-model.js";
import { append, cached } from "../../../platform/collections.js";
import { UnreadableError } from "../../../platform/errors.js";
import { plainName } from "../../../platform/tables/find-header.js";
import { readTable } from "../../../platform/tables/read-table.js";
import { overlaps } from "../../../text/span.js";
import type { Chart } from "../chart.js";
import { dropRepeats } from "../drop-repeats.js";
import type { GoldLabels } from "../scoring/read-gold.js";
import { byConcepts, type Selector, sentencesAround, wholeRecord } from "../select-sentences.js";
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

export const textOf = ({ note, start, end }: Evidence): string => note.text.slice(start, end);

export const touches = (a: Evidence, b: Evidence): boolean => a.note === b.note && overlaps(a, b);

/** The sentences of concepts drawn by chance from the record, as much text as the concept summary has. */
export function randomConcepts(seed: string): Selector {
  return function random(selection) {
    const { chart, criterion } = selection;
    const summary = byConcepts(selection);
    if (summary.length === 0) return [];
    const draw = seededRandom(seed, criterion.id, summary[0].note.patient);
    const ranks = new Map<unknown, number>();
    const quotes = chart
      .find(() => true)
      .map(({ mention: { concept, start, end }, source: { note } }) => {
        const rank = ranks.get(concept) ?? draw();
        ranks.set(concept, rank);
        return { note, start, end, rank };
      });
    quotes.sort((a, b) => a.rank - b.rank);
    const sentences = new Map(
      quotes.flatMap((quote) => sentencesAround(chart, [quote])).map((each) => [`${each.start} ${each.note.id}`, each]),
    );
    return sentencesAround(
      chart,
      takeTokens([...sentences.values()], estimateTokens(summary.map(textOf).join(" ")), textOf),
    );
  };
}

/** The sentences that the gold quotes, and so the best that any selection could do. */
export function goldSentences(evidence: GoldEvidence): Selector {
  return function gold({ chart, criterion }) {
    const quotes = evidence(chart, criterion.id);
    return wholeRecord({ chart }).filter((sentence) => quotes.some((quote) => touches(quote, sentence)));
  };
}

/** Cuts a selection to `limit` tokens of note text. Repeats go first, so that every arm can fill its budget. */
export function cutSelection(select: Selector, limit: number, keep: "newest" | "oldest" = "newest"): Selector {
  const inTurn = (passages: Evidence[]) => (keep === "newest" ? passages.toReversed() : passages);
  return async function cut(selection) {
    return inTurn(takeTokens(inTurn(dropRepeats(await select(selection), selection.chart)), limit, textOf));
  };
}

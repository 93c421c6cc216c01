import type { Answered, Benchmark, GoldCase } from "../../../evaluation/benchmark.js";
import { ratio } from "../../../evaluation/precision-recall.js";
import { groupBy } from "../../../platform/collections.js";
import { RefusedError } from "../../../platform/errors.js";
import { byStart, overlaps, type Span } from "../../../text/span.js";
import { MEDICATION_STATUSES } from "../../../timeline/drug-status.js";
import type { Entity } from "../scoring/annotations.js";
import { readCorpus } from "../scoring/read-corpus.js";

interface MedicationCase extends GoldCase {
  drugs: Entity[];
}

/** Both sides are counted by the names written in the note, each once, and matched where their mentions overlap. */
function matchNames({ gold: { note, drugs }, rows }: Answered<MedicationCase>) {
  const nameOf = ({ start, end }: Span) => note.text.slice(start, end).toLowerCase();
  const byName = <Item extends Span>(items: Item[]) => [...groupBy(items.toSorted(byStart), nameOf).values()];
  const meets = (spans: Span[]) => (span: Span) => spans.some((other) => overlaps(span, other));
  const given = rows.flatMap(({ spans, fields }) => spans.map((span) => ({ ...span, status: fields?.status })));
  const wanted = byName(drugs).map((mentions) => ({
    status: mentions.at(-1)?.status,
    answer: given.findLast(meets(mentions)),
  }));
  const found = wanted.filter(({ answer }) => answer);
  const falsePositives = byName(given).filter((mentions) => !mentions.some(meets(drugs))).length;
  return {
    found,
    counts: { truePositives: found.length, falsePositives, falseNegatives: wanted.length - found.length },
  };
}

export const benchmark: Benchmark<MedicationCase> = {
  description:
    "Each drug name counts once a note, and is found if a mention overlaps. Status is scored on the drugs found.",
  async read(path) {
    const cases = (await readCorpus(path)).notes.map(({ note, gold }) => ({
      note,
      drugs: gold.entities.filter(({ type }) => type === "Drug"),
    }));
    const statuses = cases.flatMap(({ drugs }) => drugs.map(({ status }) => status));
    if (statuses.length === 0 || statuses.some((status) => !MEDICATION_STATUSES.some((known) => known === status)))
      throw new RefusedError(`Each Drug in ${path} needs a brat attribute Status: ${MEDICATION_STATUSES.join(", ")}.`);
    return cases;
  },
  rowsOf: ({ note, drugs }) =>
    drugs.map(({ start, end, status = null }) => ({
      value: note.text.slice(start, end),
      spans: [{ start, end }],
      fields: { status },
      source: "rules",
    })),
  tally: (answered) => new Map([["drugs", matchNames(answered).counts]]),
  scores(answered) {
    const found = answered.flatMap((each) => matchNames(each).found);
    return {
      "status accuracy": ratio(found.filter(({ status, answer }) => status === answer?.status).length, found.length),
      "status accuracy, all active": ratio(found.filter(({ status }) => status === "active").length, found.length),
    };
  },
};

// How much of the labelled evidence the concept summaries keep, and how much of the record they take.
// usage: node scripts/measure/measure-summaries.mjs EVIDENCE.tsv NOTES... [--protocol NAME] [--patients LABELS.csv]
// EVIDENCE.tsv has a row a quote: the patient, criterion, label and quote, in that order, under a header.
// The patients are those in the first column of LABELS.csv, or else of EVIDENCE.tsv.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { idsInSplit } from "../../dist/evaluation/split.js";
import { openIndex } from "../../dist/indexing/open-index.js";
import { readPatients } from "../../dist/input/read-patients.js";
import { openChart } from "../../dist/tasks/screening/chart.js";
import { loadProtocol } from "../../dist/tasks/screening/protocol/load-protocol.js";
import { selectSentences } from "../../dist/tasks/screening/select-sentences.js";
import { today } from "../../dist/text/day.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { protocol: { type: "string", default: "n2c2-2018" }, patients: { type: "string" } },
});
const [evidenceFile, ...notes] = positionals;
const rowsOf = (file, separator) =>
  readFileSync(file, "utf8")
    .trim()
    .split(/\r?\n/)
    .slice(1)
    .map((row) => row.split(separator));
const rows = rowsOf(evidenceFile, "\t");
const labelled = new Set((values.patients ? rowsOf(values.patients, ",") : rows).map(([patient]) => patient));
const heldOut = idsInSplit(labelled, "held-out");
const { mapper, ontology } = await openIndex();
const protocol = loadProtocol(values.protocol, ontology);
const squeeze = (text) => text.replace(/\s+/g, "");
const totals = {
  development: { quotes: 0, kept: 0, summaries: 0, share: 0 },
  "held-out": { quotes: 0, kept: 0, summaries: 0, share: 0 },
};

for await (const patient of readPatients(notes, { onFailure: console.error })) {
  if (!labelled.has(patient.id)) continue;
  const total = totals[heldOut.has(patient.id) ? "held-out" : "development"];
  const chart = openChart(patient, {
    protocol,
    mapper,
    asOf: today(),
    asOfIsDefault: true,
  });
  const length = patient.notes.reduce((sum, { text }) => sum + text.length, 0);
  for (const criterion of protocol.criteria) {
    const summary = selectSentences(chart, criterion)
      .map(({ note, start, end }) => note.text.slice(start, end))
      .join("");
    total.summaries++;
    total.share += summary.length / length;
    for (const [id, name, label, quote] of rows) {
      if (id !== patient.id || name !== criterion.id || label !== "met" || criterion.inverted) continue;
      total.quotes++;
      if (squeeze(summary).includes(squeeze(quote))) total.kept++;
      else if (total === totals.development) console.error(`lost: ${id} ${name}`);
    }
  }
}
for (const [split, { quotes, kept, summaries, share }] of Object.entries(totals)) {
  console.log(
    `${split}: ${kept} of ${quotes} quotes kept whole; a summary is ${((100 * share) / summaries).toFixed(1)}% of the record`,
  );
}

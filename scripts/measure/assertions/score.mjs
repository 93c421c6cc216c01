// Compares the cue rules alone with the shipped classifier beside them, on the held-out documents.
// usage: node scripts/measure/assertions/score.mjs DATA
import { ASSERTED } from "../../../dist/mapper/assertion/assertion.js";
import { formatTable } from "../../../dist/platform/format.js";
import { ClinicalEvent } from "../../../dist/timeline/event.js";
import { readExamples } from "./examples.mjs";

const examples = (await readExamples(process.argv[2])).filter(({ document }) => document.isHeldOut);
const passesCues = ({ mention: { negated, uncertain, hypothetical, subject, status } }) =>
  !negated && !uncertain && !hypothetical && subject === "patient" && status !== "planned" && status !== "declined";
const isFirm = ({ mention, tagged }) => new ClinicalEvent(mention, { tagged }).firmlyMeans(...ASSERTED);
const isAsserted = ({ label }) => ASSERTED.includes(label);
const READERS = { "cue rules": passesCues, classifier: isFirm, both: (one) => passesCues(one) && isFirm(one) };

const rows = ["public", "written"].flatMap((kind) => {
  const own = examples.filter(({ document }) => (document.set === "written") === (kind === "written"));
  return Object.entries(READERS).map(([reader, takes]) => {
    const taken = own.filter(takes);
    const right = taken.filter(isAsserted).length;
    const shares = [right / taken.length, right / own.filter(isAsserted).length];
    return [kind, String(own.length), reader, ...shares.map((share) => share.toFixed(3))];
  });
});
console.log(formatTable(["documents", "mentions", "reader", "precision", "recall"], rows));

const started = performance.now();
for (const example of examples) isFirm(example);
console.log(`${((1000 * (performance.now() - started)) / examples.length).toFixed(0)} µs a mention`);

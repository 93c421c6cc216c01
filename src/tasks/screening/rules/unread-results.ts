// A note may speak of a newer result in words that give no value: "lactate off the scale".

import { testsListed, valueTable, valueWords } from "../../../mapper/values/value-words.js";
import { labOf } from "../../../ontology/labs.js";
import { NUMBER, WORD } from "../../../text/tokenize.js";
import type { ClinicalEvent, Reading } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import type { NamedSet } from "../protocol/protocol.js";

const ORDERS = valueTable("orders test");
const REPEATS = valueWords("repeats test");
const NO_TEST = valueWords("names no test");
const driftsSlowly = testsListed("drifts slowly");
const FURTHEST_ORDER = 12;

/** Whether its sentence does more than order, plan or list the test. */
function saysSomething({ mention, source: { tagged } }: ClinicalEvent): boolean {
  const { tokens } = tagged;
  const sentence = tagged.sentences[mention.sentence];
  if (sentence.section === "instructions" || sentence.section.endsWith("medications")) return false;
  if (NO_TEST.has(tokens.hashes[mention.lastToken + 1])) return false;
  const first = Math.max(sentence.firstToken, mention.firstToken - FURTHEST_ORDER);
  const last = Math.min(sentence.lastToken, mention.lastToken + FURTHEST_ORDER);
  for (let at = first; at <= last; at++) if (ORDERS.longestAt(tokens, at, last + 1)) return false;
  const isLast = !tokens.flags.subarray(mention.lastToken + 1, last + 1).some((flag) => flag & (WORD | NUMBER));
  return !(isLast && REPEATS.has(tokens.hashes[mention.firstToken - 1]));
}

/** The last mention of the test that is newer than all of `results`, and that may report one which was not read. */
export function findUnreadResult(chart: Chart, set: NamedSet, results: readonly Reading[]): ClinicalEvent | undefined {
  const lastWritten = results.reduce((latest, { event }) => Math.max(latest, event.written.latest), -Infinity);
  const last = results.at(-1);
  // "Initially 13,000, but her white count then settled".
  const initial = last?.measurement.timing === "initial" ? last.event : undefined;
  return chart.find(set.has).findLast((event) => {
    const { concept, measurements, subject, nested, negated, hypothetical, status } = event.mention;
    const lab = concept && labOf(concept);
    if (!lab || lab.scale || driftsSlowly(lab) || measurements || event.source.row) return false;
    if (subject !== "patient" || nested || negated || hypothetical || status === "planned" || status === "declined")
      return false;
    const followsInitial = event.source === initial?.source && event.mention.start > initial.mention.start;
    return (followsInitial || event.time.earliest > lastWritten) && saysSomething(event);
  });
}

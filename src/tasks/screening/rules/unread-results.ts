// A note may speak of a newer result in words that give no value: "lactate off the scale".

import { mayReportResult } from "../../../mapper/values/may-report-result.js";
import type { ClinicalEvent, Reading } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import type { NamedSet } from "../protocol/protocol.js";

/** The last mention of the test that is newer than all of `results`, and that may report one which was not read. */
export function findUnreadResult(chart: Chart, set: NamedSet, results: readonly Reading[]): ClinicalEvent | undefined {
  const lastWritten = results.reduce((latest, { event }) => Math.max(latest, event.written.latest), -Infinity);
  const last = results.at(-1);
  // "Initially 13,000, but her white count then settled".
  const initial = last?.measurement.timing === "initial" ? last.event : undefined;
  return chart.find(set.has).findLast((event) => {
    const { measurements, subject, nested, negated, hypothetical, status } = event.mention;
    if (measurements || event.source.row) return false;
    if (subject !== "patient" || nested || negated || hypothetical || status === "planned" || status === "declined")
      return false;
    const followsInitial = event.source === initial?.source && event.mention.start > initial.mention.start;
    return (followsInitial || event.time.earliest > lastWritten) && mayReportResult(event.mention, event.source.tagged);
  });
}

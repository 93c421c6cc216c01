import { join } from "node:path";
import type { Stage } from "../../../evaluation/compare/stage.js";
import { openIndex } from "../../../indexing/open-index.js";
import type { NoteOptions } from "../../../input/note-options.js";
import { readPatients } from "../../../input/read-patients.js";
import { readJsonLines } from "../../../platform/files/read-json-lines.js";
import { plainName } from "../../../platform/tables/match-columns.js";
import { today } from "../../../text/day.js";
import { openChart } from "../chart.js";
import { loadProtocol } from "../protocol/load-protocol.js";
import type { Miss } from "../scoring/score-screening.js";
import { VERDICTS_FILE } from "../verdict-rows.js";
import type { GoldEvidence } from "./gold-evidence.js";
import { type TraceOptions, traceVerdict } from "./trace-verdict.js";

/** How the run in `out` was made. */
export interface TracedRun extends NoteOptions, Pick<TraceOptions, "reader" | "select" | "selectsByConcept"> {
  out: string;
  notes: readonly string[];
  protocol: string;
  index?: string;
  asOf?: string;
  evidence: GoldEvidence;
}

const keyOf = (criterion: unknown, patient: unknown): string => `${plainName(String(criterion))} ${patient}`;

/** Opens the records of the patients with misses again, to see what their reader had before it. */
export async function traceMisses(misses: readonly Miss[], run: TracedRun): Promise<(Miss & { stage: Stage })[]> {
  if (misses.length === 0) return [];
  const traced = new Map(
    misses.map((miss) => [keyOf(miss.criterion, miss.patient), { ...miss, stage: "untraced" as Stage }]),
  );
  const deciders = new Map<string, unknown>();
  for await (const { value } of readJsonLines(join(run.out, VERDICTS_FILE))) {
    deciders.set(keyOf(value.criterion, value.patient), value.decidedBy);
  }
  const { mapper, ontology, close } = await openIndex(run.index);
  try {
    const protocol = loadProtocol(run.protocol, ontology);
    const now = { asOf: run.asOf ?? today(), asOfIsDefault: !run.asOf };
    const patients = new Set(misses.map(({ patient }) => patient));
    // The run has reported what cannot be read.
    for await (const patient of readPatients(run.notes, { ...run, facts: [], patients, onFailure() {} })) {
      const chart = openChart(patient, { protocol, mapper, ...now });
      for (const criterion of protocol.criteria) {
        const key = keyOf(criterion.id, patient.id);
        const miss = traced.get(key);
        if (!miss || miss.verdict === "missing") continue;
        const quotes = run.evidence(chart, criterion.id);
        miss.stage = await traceVerdict(miss, deciders.get(key) === "model", {
          ...run,
          chart,
          criterion,
          mapper,
          quotes,
        });
      }
    }
    return [...traced.values()];
  } finally {
    close();
  }
}

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { type Index, openIndex } from "../indexing/open-index.js";
import type { ScreeningSummary } from "../report/screening/screening-summary.js";
import { writeScreening } from "../report/screening/write-screening.js";
import { withStoredTags } from "../runs/corpus/with-stored-tags.js";
import { describeRun, hashFile } from "../runs/describe-run.js";
import { describeChanges, earlierExpansions, expand } from "../runs/expansions.js";
import { mapItems, type ScaleOptions } from "../runs/map-batches.js";
import type { Run, RunOptions, RunResult } from "../runs/run.js";
import { withRun } from "../runs/with-run.js";
import { loadProtocol } from "../tasks/screening/protocol/load-protocol.js";
import { type AdmissionOptions, admitPatients, sizeOfPatient } from "./admit-patients.js";
import { chooseNow } from "./choose-now.js";
import { indexSetup } from "./index-setup.js";
import { openSelector, type SelectorOptions } from "./open-selector.js";
import { protocolStamp, type ScreenSetup, screenBatch, screenOne } from "./screen-thread.js";

export interface ScreenOptions extends RunOptions, AdmissionOptions, SelectorOptions, ScaleOptions {
  /** A shipped protocol's name, or a YAML file. */
  protocol: string;
  /** The index's folder. */
  index?: string;
  /** "Now", by default today. */
  asOf?: string;
  /** Asks the model even about patients whom the rules have ruled out. */
  askAll?: boolean;
  /** A table of extra context rules. */
  rules?: string;
  /** Keeps all note text out of report.html. */
  reportWithoutText?: boolean;
}

export interface ScreenResult extends RunResult {
  /** Absent for a dry run. */
  summary?: ScreeningSummary;
  /** The date that was taken as now, or "each patient's newest record". */
  asOf: string;
  /** How the concept sets differ from those of the last run into the same folder. */
  changes: string[];
}

async function screenWith(
  run: Run,
  index: Index,
  paths: readonly string[],
  options: ScreenOptions,
): Promise<ScreenResult> {
  const { out, rules, askAll } = options;
  const { select, knowledge, settings } = await openSelector(options);
  const { reader } = run;
  const protocol = loadProtocol(options.protocol, index.ontology);
  const { asOf, asOfIsDefault, described: now } = chooseNow(protocol, run.today, options);
  const conceptSets = expand(protocol.conceptSets);
  const changes = describeChanges(earlierExpansions(out) ?? conceptSets, conceptSets, index.ontology);

  const setup: ScreenSetup = {
    index: indexSetup(index, options),
    protocol: statSync(options.protocol, { throwIfNoEntry: false })?.isFile()
      ? resolve(options.protocol)
      : options.protocol,
    protocolStamp: protocolStamp(protocol),
    asOf,
    asOfIsDefault,
  };
  const { patients, account, factTally } = admitPatients(paths, { setup, protocol, mapper: index.mapper }, options);
  const module = new URL("./screen-thread.js", import.meta.url);
  const screening = { protocol, mapper: withStoredTags(index), reader, select, askAll, asOf, asOfIsDefault };
  const results =
    reader === "rules"
      ? mapItems(patients, { module, setup, sizeOf: sizeOfPatient, run: screenBatch(index, protocol, setup) }, options)
      : run.map(patients, (patient, context) => screenOne(patient, { ...screening, ...context }));
  if (options.dryRun) {
    for await (const _ of results);
    return { ...run.result(), asOf: now, changes };
  }
  const model = run.result().model?.name;
  const summary = await writeScreening(results, {
    out,
    protocol,
    failures: account.failures,
    deceased: account.deceased,
    reportWithoutText: options.reportWithoutText,
    about: { Reader: reader, ...(model && { Model: model, Knowledge: knowledge }), "As of": now },
    manifest: () => ({
      ...describeRun("screen", run, index),
      protocol: { name: protocol.name, hash: protocol.hash },
      asOf: now,
      ...(model && { knowledge, ...settings }),
      rules: rules && hashFile(rules),
      optOut: options.optOut && { hash: hashFile(options.optOut), patients: account.optedOut },
      facts: factTally.summary(),
      changes,
      conceptSets,
    }),
  });
  return { ...run.result(), summary, asOf: now, changes };
}

/** Screens the patients in `paths` against a protocol, and writes verdicts, cohort, report and manifest to `out`. */
export async function screen(paths: readonly string[], options: ScreenOptions): Promise<ScreenResult> {
  const index = await openIndex(options.index, { rules: options.rules });
  try {
    return await withRun(options, (run) => screenWith(run, index, paths, options));
  } finally {
    index.close();
  }
}

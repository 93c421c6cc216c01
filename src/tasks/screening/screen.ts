import { statSync } from "node:fs";
import { resolve } from "node:path";
import { chooseIndex } from "../../engine/choose-index.js";
import { isCorpus } from "../../engine/corpus/corpus-path.js";
import { withStoredTags } from "../../engine/corpus/with-stored-tags.js";
import { describeOptOut, describeRun, hashFile } from "../../engine/describe-run.js";
import { describeChanges, earlierManifest, expand } from "../../engine/expansions.js";
import { indexSetup } from "../../engine/index-setup.js";
import { mapItems, type ScaleOptions } from "../../engine/map-batches.js";
import type { Run, RunOptions, RunResult } from "../../engine/run.js";
import { type Results, withResults } from "../../engine/with-results.js";
import { withRun } from "../../engine/with-run.js";
import { type Index, openIndex } from "../../indexing/open-index.js";
import { type AdmissionOptions, admitPatients, sizeOfPatient } from "./admit-patients.js";
import { chooseNow } from "./choose-now.js";
import { keepReviewedPatients } from "./keep-reviewed-patients.js";
import { openSelector, type SelectorOptions } from "./open-selector.js";
import { loadProtocol } from "./protocol/load-protocol.js";
import type { ScreeningSummary } from "./ranking/screening-summary.js";
import { protocolStamp, type ScreenSetup, screenBatch, screenOne } from "./screen-thread.js";
import { writeScreening } from "./write-screening.js";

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
  /** Replaces a reviewed run even if the input lacks its patients. Their decisions stay in the log. */
  replace?: boolean;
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
  options: ScreenOptions & Results,
): Promise<ScreenResult> {
  const { out, rules, askAll } = options;
  const { select, knowledge, settings } = await openSelector(options);
  const { reader } = run;
  const protocol = loadProtocol(options.protocol, index.ontology);
  const { asOf, asOfIsDefault, described: now } = chooseNow(protocol, run.today, options);
  const conceptSets = expand(protocol.conceptSets);
  const changes = describeChanges(earlierManifest(out)?.conceptSets ?? conceptSets, conceptSets, index.ontology);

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
  function isAccountedFor() {
    const unscreened = new Set([...account.deceased, ...account.failures].map(({ patient }) => patient));
    return (patient: string) => unscreened.has(patient) || Boolean(options.leftOut.list?.has(patient));
  }
  const kept = options.replace ? results : keepReviewedPatients(results, { ...options, isAccountedFor });
  const summary = await writeScreening(kept, {
    folder: options.folder,
    protocol,
    failures: account.failures,
    deceased: account.deceased,
    reportWithoutText: options.reportWithoutText,
    about: {
      Reader: reader,
      ...(model && { Model: model, Knowledge: knowledge }),
      "As of": now,
      Vocabulary: ["starter", ...index.ontology.sourceNames].join(", "),
    },
    manifest: () => ({
      ...describeRun("screen", run, index),
      protocol: { name: protocol.name, hash: protocol.hash },
      asOf: now,
      ...(model && { knowledge, ...settings }),
      rules: rules && hashFile(rules),
      optOut: describeOptOut(options),
      facts: factTally.summary(),
      changes,
      conceptSets,
    }),
  });
  return { ...run.result(), summary, asOf: now, changes };
}

/** Screens the patients in `paths` against a protocol, and writes verdicts, cohort, report and manifest to `out`. */
export async function screen(paths: readonly string[], options: ScreenOptions): Promise<ScreenResult> {
  const corpus = options.corpus ?? paths.find(isCorpus);
  const index = await openIndex(await chooseIndex({ ...options, corpus }), { rules: options.rules });
  try {
    return await withResults("screen", options, (screening) =>
      withRun(options, (run) => screenWith(run, index, paths, screening)),
    );
  } finally {
    index.close();
  }
}

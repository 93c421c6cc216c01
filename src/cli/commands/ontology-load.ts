import type { Command } from "commander";
import type { LoadOptions } from "../../indexing/manage/load-ontology.js";
import { GROUPS } from "../../ontology/concept.js";
import { printable } from "../../platform/tables/format-table.js";
import { addExamples } from "../add-examples.js";
import { groupsOption, indexOption, jsonOption, parseChoice, parseList } from "../options/shared-options.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { showProgress } from "../terminal/show-progress.js";
import { warn } from "../terminal/warn.js";
import { restoreSignals } from "../terminal/with-cancel.js";
import { formatSources } from "./format-sources.js";

export function addOntologyLoad(ontology: Command): void {
  const load = ontology
    .command("load")
    .description("add UMLS, SNOMED CT, RxNorm, OMOP, MeSH, OBO, DrugBank or a table of your own terms to the index")
    .argument("<files...>", "zips, folders or files, as downloaded")
    .addOption(indexOption())
    .option("--sources <names>", "vocabularies to keep from UMLS, RxNorm or OMOP, such as SNOMEDCT_US,MSH", parseList)
    .option("--languages <codes>", "languages to keep (default: en)", parseList)
    .addOption(groupsOption("keep", "all"))
    .option("--default-group <name>", "the group of concepts whose source gives none", (text) =>
      parseChoice(text, GROUPS),
    )
    .option("--dialect <name>", "SNOMED CT's preferred names: us (default), gb, or a language reference set's id")
    .addOption(jsonOption())
    .action(loadAndReport);
  addExamples(load, "ontology load terms.csv", "ontology load umls-2025AB-full.zip --sources SNOMEDCT_US,RXNORM,MSH");
  const remove = ontology
    .command("remove")
    .description("take a loaded source out of the index")
    .argument("<source>", 'its name, as "ontology info" shows it')
    .addOption(indexOption())
    .addOption(jsonOption("what is left"));
  addExamples(remove, "ontology remove UMLS").action(async (name: string, flags: { index?: string } & JsonFlag) => {
    const { removeSource } = await import("../../indexing/manage/remove-source.js");
    const manifest = await removeSource(name, flags);
    printResult(flags, manifest, () => formatSources([manifest.starter, ...manifest.sources]));
  });
}

/** Loads with progress on stderr, then prints what was loaded and what was skipped. */
export async function loadAndReport(paths: string[], flags: LoadOptions & JsonFlag): Promise<void> {
  const { loadOntology } = await import("../../indexing/manage/load-ontology.js");
  // Compiling never pauses to hear a signal, and a load that is killed does no harm.
  restoreSignals();
  const { loaded, replaced, hasStaleVectors } = await loadOntology(paths, {
    ...flags,
    onProgress: ({ stage, fraction }) =>
      showProgress("Loading", fraction, 1, `${stage} (Ctrl-C leaves the index as it was)`),
  });
  const replacements = replaced.map(({ name, inputs }) =>
    printable(`${name}: replaced the load of ${inputs.join(", ")}`),
  );
  printResult(flags, { loaded, replaced }, () => [formatSources(loaded), ...replacements].join("\n"));
  if (hasStaleVectors) warn('run "chartsift ontology embed" to bring the vectors up to date.');
}

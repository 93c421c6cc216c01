import { Argument, type Command } from "commander";
import type { DownloadOntologyOptions } from "../../indexing/manage/download-ontology.js";
import { PUBLISHED, type PublishedName } from "../../ontology/published.js";
import { addExamples } from "../add-examples.js";
import { indexOption, jsonOption, parseChoice } from "../options/shared-options.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { PREPARATION_PROGRESS } from "../terminal/show-progress.js";
import { withCancel } from "../terminal/with-cancel.js";
import { loadAndReport } from "./ontology-load.js";

export function addOntologyDownload(ontology: Command): void {
  const names = Object.keys(PUBLISHED);
  const command = ontology
    .command("download")
    .description("fetch a terminology that needs no licence from its publisher, and load it")
    .addArgument(new Argument("<name>", "the terminology").choices(names).argParser((text) => parseChoice(text, names)))
    .addOption(indexOption())
    .option("--out <folder>", "where the files go (default: ~/.cache/chartsift/downloads)")
    .option("--no-load", "only fetch the files, and print their paths")
    .option("--mirror <url>", "fetch the same file names from this address")
    .addOption(jsonOption());
  addExamples(command, "ontology download mesh", "ontology download rxnorm --no-load --out downloads").action(
    async (name: PublishedName, flags: DownloadOntologyOptions & JsonFlag & { index?: string; load: boolean }) => {
      const { downloadOntology } = await import("../../indexing/manage/download-ontology.js");
      console.error(PUBLISHED[name].terms);
      const paths = await withCancel("Cancelled. The same command fetches the files again.", (signal) =>
        downloadOntology(name, { ...flags, ...PREPARATION_PROGRESS, signal }),
      );
      if (flags.load) await loadAndReport(paths, { index: flags.index, json: flags.json });
      else printResult(flags, { paths }, () => paths.join("\n"));
    },
  );
}

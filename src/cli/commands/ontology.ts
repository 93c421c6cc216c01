import { Argument, type Command } from "commander";
import type { DownloadOntologyOptions } from "../../indexing/manage/download-ontology.js";
import type { LoadOptions } from "../../indexing/manage/load-ontology.js";
import type { EmbedOptions } from "../../indexing/manage/semantic-search.js";
import { DEFAULT_GROUPS } from "../../indexing/vectors/vector-entries.js";
import { type Concept, GROUPS } from "../../ontology/concept.js";
import { PUBLISHED, type PublishedName } from "../../ontology/published.js";
import type { SourceSummary } from "../../ontology/store/entry.js";
import { formatCount, formatTable, printable } from "../../platform/format.js";
import { addExamples } from "../add-examples.js";
import {
  addEmbeddingOptions,
  allowHostOption,
  type EmbeddingFlags,
  vectorOptionsFrom,
} from "../options/model-options.js";
import {
  groupsOption,
  indexOption,
  jsonOption,
  parseChoice,
  parseCount,
  parseList,
} from "../options/shared-options.js";
import { type JsonFlag, printResult, warn, withFlags } from "../terminal/print.js";
import { PREPARATION_PROGRESS, showProgress } from "../terminal/show-progress.js";
import { restoreSignals, withCancel } from "../terminal/with-cancel.js";

/** A row for each source, then what each skipped and why. */
function formatSources(sources: readonly SourceSummary[]): string {
  const rows = sources.map(({ name, version = "", concepts, terms, links, retired }) => [
    name,
    version,
    ...[concepts, terms, links, retired].map(formatCount),
  ]);
  const notes = sources.flatMap(({ name, skipped, warnings }) =>
    [...Object.entries(skipped).map(([reason, count]) => `skipped ${reason}: ${formatCount(count)}`), ...warnings].map(
      (note) => printable(withFlags(`${name}: ${note}`)),
    ),
  );
  const table = formatTable(["Source", "Version", "Concepts", "Terms", "Links", "Retired ids"], rows);
  return notes.length > 0 ? `${table}\n\n${notes.join("\n")}` : table;
}

function addOntologyLoad(ontology: Command): void {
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
  addExamples(remove, "ontology remove UMLS").action(async (name: string, flags: QueryFlags) => {
    const { removeSource } = await import("../../indexing/manage/load-ontology.js");
    const manifest = await removeSource(name, flags);
    printResult(flags, manifest, () => formatSources([manifest.starter, ...manifest.sources]));
  });
}

/** Loads with progress on stderr, then prints what was loaded and what was skipped. */
async function loadAndReport(paths: string[], flags: LoadOptions & JsonFlag): Promise<void> {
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

function addOntologyDownload(ontology: Command): void {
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
    async (name: PublishedName, flags: DownloadOntologyOptions & QueryFlags & { load: boolean }) => {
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

function addOntologyEmbed(ontology: Command): void {
  const command = ontology
    .command("embed")
    .description("build the vector index, for search --semantic and --knowledge rag")
    .addOption(indexOption())
    .addOption(groupsOption("embed", DEFAULT_GROUPS.join(",")))
    .option("--synonyms", "embed the releases' synonyms too, beside names and brands")
    .option("--chunk-tokens <count>", "embed chunks of the concept file instead, for --rag chunks", parseCount)
    .option("--replace", "discard the vectors that are there, as when changing the model")
    .addOption(jsonOption());
  addExamples(command, "ontology embed", "ontology embed --groups drug --synonyms");
  addEmbeddingOptions(command)
    .addOption(allowHostOption())
    .action(async (flags: EmbedOptions & EmbeddingFlags & JsonFlag) => {
      const { embedOntology } = await import("../../indexing/manage/semantic-search.js");
      const summary = await withCancel(
        "Cancelled. The same command goes on from the vectors that were made.",
        (signal) => embedOntology({ ...flags, ...vectorOptionsFrom(flags), signal }),
      );
      const { entries, embedded, model, folder } = summary;
      const kind = flags.chunkTokens ? "chunks" : "terms";
      printResult(flags, summary, () => `${entries} ${kind} in ${folder}; ${embedded} newly embedded by ${model}.`);
    });
}

type QueryFlags = JsonFlag & { index?: string };

const loadQueries = () => import("../../indexing/manage/query-ontology.js");

function addOntologyQueries(ontology: Command): void {
  const addQuery = (name: string, description: string, ...examples: string[]) => {
    const command = ontology.command(name).description(description).addOption(indexOption());
    return addExamples(command, ...examples).addOption(
      jsonOption(name === "info" ? "it" : "each concept, one a line,"),
    );
  };

  addQuery("info", "show what the index holds", "ontology info").action(async (flags: QueryFlags) => {
    const manifest = await (await loadQueries()).ontologyInfo(flags);
    console.log(flags.json ? JSON.stringify(manifest) : formatSources([manifest.starter, ...manifest.sources]));
  });

  const search = addQuery(
    "search",
    "find concepts by term, words or code",
    "ontology search heart attack",
    'ontology search --semantic "sugar disease"',
  )
    .argument("<text...>", "a term, some of its words, or a code")
    .option("--limit <count>", "the most concepts to show", parseCount, 10)
    .option("--semantic", "search by meaning, in the vector index");
  addEmbeddingOptions(search)
    .addOption(allowHostOption())
    .action(async (words: string[], flags: QueryFlags & EmbeddingFlags & { limit: number; semantic?: boolean }) => {
      const text = words.join(" ");
      if (!flags.semantic) return printConcepts(await (await loadQueries()).searchOntology(text, flags), flags);
      const { searchSemantic } = await import("../../indexing/manage/semantic-search.js");
      const nearest = await withCancel("Cancelled.", (signal) =>
        searchSemantic(text, { ...flags, ...vectorOptionsFrom(flags), onWarning: warn, signal }),
      );
      const concepts = nearest.map(({ concept, ...match }) => ({ ...concept, ...match }));
      printConcepts(concepts, flags);
    });

  addQuery(
    "descendants",
    "list the concept set that a protocol would get, the named concepts included",
    "ontology descendants statin --except lovastatin",
  )
    .argument("<concepts...>", "names, codes, ECL expressions or code lists")
    .option("--except <concepts...>", "leave these out, with their descendants")
    .action(async (concepts: string[], flags: QueryFlags & { except?: string[] }) => {
      printConcepts(await (await loadQueries()).listDescendants(concepts, flags), flags);
    });
}

function printConcepts(concepts: readonly Concept[], { json }: QueryFlags): void {
  const rows = concepts.map(({ id, group, name }) => [id, group, name]);
  if (concepts.length === 0) warn("no concept matches.");
  else if (json) console.log(concepts.map((concept) => JSON.stringify(concept)).join("\n"));
  else console.log(formatTable(["Id", "Group", "Name"], rows));
}

export function addOntologyCommand(program: Command): void {
  const ontology = program.command("ontology").description("load terminologies and look up concepts");
  addExamples(ontology, "ontology download mesh", "ontology search heart attack");
  addOntologyLoad(ontology);
  addOntologyDownload(ontology);
  addOntologyEmbed(ontology);
  addOntologyQueries(ontology);
}

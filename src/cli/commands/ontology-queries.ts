import type { Command } from "commander";
import type { Concept } from "../../ontology/concept.js";
import { formatTable } from "../../platform/tables/format-table.js";
import { addExamples } from "../add-examples.js";
import { addEmbeddingOptions, type EmbeddingFlags, vectorOptionsFrom } from "../options/embedding-options.js";
import { allowHostOption } from "../options/model-options.js";
import { indexOption, jsonOption, parseCount } from "../options/shared-options.js";
import { warn } from "../terminal/warn.js";
import { withCancel } from "../terminal/with-cancel.js";
import { formatSources } from "./format-sources.js";

interface QueryFlags {
  index?: string;
  json?: boolean;
}

const loadJobs = () => import("../../indexing/manage/query-ontology.js");

export function addOntologyQueries(ontology: Command): void {
  const addQuery = (name: string, description: string, ...examples: string[]) => {
    const command = ontology.command(name).description(description).addOption(indexOption());
    return addExamples(command, ...examples).addOption(
      jsonOption(name === "info" ? "it" : "each concept, one a line,"),
    );
  };

  addQuery("info", "show what the index holds", "ontology info").action(async (flags: QueryFlags) => {
    const manifest = await (await loadJobs()).ontologyInfo(flags);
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
      if (!flags.semantic) return printConcepts(await (await loadJobs()).searchOntology(text, flags), flags);
      const { searchSemantic } = await import("../../indexing/manage/search-semantic.js");
      const nearest = await withCancel("Cancelled.", (signal) =>
        searchSemantic(text, { ...flags, ...vectorOptionsFrom(flags), signal }),
      );
      printConcepts(
        nearest.map(({ concept, ...match }) => ({ ...concept, ...match })),
        flags,
      );
    });

  addQuery(
    "descendants",
    "list the concept set that a protocol would get, the named concepts included",
    "ontology descendants statin --except lovastatin",
  )
    .argument("<concepts...>", "names, codes, ECL expressions or code lists")
    .option("--except <concepts...>", "leave these out, with their descendants")
    .action(async (concepts: string[], flags: QueryFlags & { except?: string[] }) => {
      printConcepts(await (await loadJobs()).listDescendants(concepts, flags), flags);
    });
}

function printConcepts(concepts: readonly Concept[], { json }: QueryFlags): void {
  const rows = concepts.map(({ id, group, name }) => [id, group, name]);
  if (concepts.length === 0) warn("no concept matches.");
  else if (json) console.log(concepts.map((concept) => JSON.stringify(concept)).join("\n"));
  else console.log(formatTable(["Id", "Group", "Name"], rows));
}

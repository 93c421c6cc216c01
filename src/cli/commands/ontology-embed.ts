import type { Command } from "commander";
import type { EmbedOptions } from "../../indexing/manage/embed-ontology.js";
import { DEFAULT_GROUPS } from "../../indexing/vectors/vector-entries.js";
import { addExamples } from "../add-examples.js";
import { addEmbeddingOptions, type EmbeddingFlags, vectorOptionsFrom } from "../options/embedding-options.js";
import { allowHostOption } from "../options/model-options.js";
import { groupsOption, indexOption, jsonOption, parseCount } from "../options/shared-options.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { withCancel } from "../terminal/with-cancel.js";

export function addOntologyEmbed(ontology: Command): void {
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
      const { embedOntology } = await import("../../indexing/manage/embed-ontology.js");
      const summary = await withCancel(
        "Cancelled. The same command goes on from the vectors that were made.",
        (signal) => embedOntology({ ...flags, ...vectorOptionsFrom(flags), signal }),
      );
      const { entries, embedded, model, folder } = summary;
      printResult(
        flags,
        summary,
        () =>
          `${entries} ${flags.chunkTokens ? "chunks" : "terms"} in ${folder}; ${embedded} newly embedded by ${model}.`,
      );
    });
}

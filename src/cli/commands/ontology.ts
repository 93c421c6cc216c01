import type { Command } from "commander";
import { addExamples } from "../add-examples.js";
import { addOntologyDownload } from "./ontology-download.js";
import { addOntologyEmbed } from "./ontology-embed.js";
import { addOntologyLoad } from "./ontology-load.js";
import { addOntologyQueries } from "./ontology-queries.js";

export function addOntologyCommand(program: Command): void {
  const ontology = program.command("ontology").description("load terminologies and look up concepts");
  addExamples(ontology, "ontology download mesh", "ontology search heart attack");
  addOntologyLoad(ontology);
  addOntologyDownload(ontology);
  addOntologyEmbed(ontology);
  addOntologyQueries(ontology);
}

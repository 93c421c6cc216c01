import type { Command } from "commander";
import type { EvaluateConceptsOptions } from "../../tasks/tagging/evaluate-concepts.js";
import { addExamples } from "../add-examples.js";
import { addGoldOptions, indexOption } from "../options/shared-options.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { showProgress } from "../terminal/show-progress.js";
import { formatScores } from "./format-scores.js";

export function addEvaluateConcepts(evaluate: Command): void {
  const command = evaluate.command("concepts").description("score the MeSH ids tagged in each document of a corpus");
  addExamples(command, "evaluate concepts --gold CDR_TestSet.PubTator.txt --index mesh-index");
  addGoldOptions(command, "a PubTator file, or a folder of them")
    .addOption(indexOption())
    .action(async (flags: EvaluateConceptsOptions & JsonFlag) => {
      const { evaluateConcepts } = await import("../../tasks/tagging/evaluate-concepts.js");
      const onProgress = (done: number, total: number) => showProgress("Tagging documents", done, total);
      const scores = await evaluateConcepts({ ...flags, onProgress });
      printResult(
        flags,
        scores,
        () => `${formatScores("type", scores.types)}\n\n${scores.documents} documents. Add --json to list the misses.`,
      );
    });
}

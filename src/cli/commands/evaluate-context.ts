import type { Command } from "commander";
import type { EvaluateContextOptions } from "../../tasks/tagging/evaluate-context.js";
import { addExamples } from "../add-examples.js";
import { addGoldOptions, indexOption, rulesOption } from "../options/shared-options.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { formatScores } from "./format-scores.js";

export function addEvaluateContext(evaluate: Command): void {
  const command = evaluate.command("context").description("score negation, temporality and experiencer");
  addExamples(command, "evaluate context --gold negex-kit.tsv --rules my-rules.tsv");
  addGoldOptions(command, "the table of the NegEx test kit")
    .addOption(indexOption())
    .addOption(rulesOption())
    .action(async (flags: EvaluateContextOptions & JsonFlag) => {
      const { evaluateContext } = await import("../../tasks/tagging/evaluate-context.js");
      const scores = await evaluateContext(flags);
      const tagged = `${(100 * scores.tagged).toFixed(1)}% of ${scores.conditions} conditions were tagged and scored.`;
      printResult(
        flags,
        scores,
        () => `${formatScores("attribute", scores.attributes)}\n\n${tagged} Add --json to list the misses.`,
      );
    });
}

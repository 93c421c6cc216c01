import type { Command } from "commander";
import type { EvaluateRelationsOptions } from "../../tasks/drugs/evaluate-relations.js";
import { relationCautions } from "../../tasks/drugs/results/relations-summary.js";
import { addExamples } from "../add-examples.js";
import type { ModelFlags } from "../options/model-options.js";
import { addGoldOptions, parseCount, threadsOption } from "../options/shared-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { printResult } from "../terminal/print-result.js";
import { addRelationReaderOptions } from "./extract.js";

type EvaluateFlags = ModelFlags & EvaluateRelationsOptions & { misses?: boolean };

export function addEvaluateRelations(evaluate: Command): void {
  const command = evaluate.command("relations").description("score drug relations as n2c2 2018 track 2 does");
  addGoldOptions(command, "a brat folder (n2c2 or MACCROBAT), the ADE corpus's folder, or PHEE's JSON")
    .option("--run <folder>", "a finished run, or a folder of .ann files (default: read the gold's notes now)")
    .option("--out <folder>", "keep the run that is made, so that a model's can resume")
    .option("--limit <count>", "score only this many notes or sentences, the same ones each time", parseCount)
    .option("--negatives", "mix in the ADE corpus's sentences that hold no adverse effect")
    .option("--misses", "list each missed and spurious relation, with note text")
    .addOption(threadsOption());
  addExamples(
    command,
    "evaluate relations --gold n2c2/track2/test --misses",
    "evaluate relations --gold n2c2/track2/test --run out/drugs --json",
  );
  addRelationReaderOptions(command).action(async (flags: EvaluateFlags) => {
    const { evaluateRelations } = await import("../../tasks/drugs/evaluate-relations.js");
    const { format, caveat, notes, scores, summary, model } = await runFromFlags(flags, (options) =>
      evaluateRelations({ ...flags, ...options }),
    );
    if (!scores) return;
    const { formatMisses, formatRelationScores } = await import("../../tasks/drugs/scoring/format-relation-scores.js");
    const parts = [
      `Gold: ${format}, ${flags.split}. Notes: ${notes}. ${caveat ?? ""}`.trim(),
      formatRelationScores(scores),
      ...(summary ? relationCautions(summary) : []),
      ...(flags.misses ? [formatMisses(scores.misses)] : []),
    ];
    const { dropped, failedNotes } = summary ?? {};
    const misses = flags.misses ? scores.misses : undefined;
    printResult(flags, { format, caveat, notes, ...scores, misses, dropped, failedNotes, model }, () =>
      parts.join("\n\n"),
    );
  });
}

import { type Command, Option } from "commander";
import { RefusedError } from "../../platform/errors.js";
import type { EvaluateScreeningOptions } from "../../tasks/screening/evaluate-screening.js";
import { addExamples } from "../add-examples.js";
import { noteOptionsFrom } from "../options/note-options.js";
import { addGoldOptions } from "../options/shared-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { addScreenOptions, type ScreenFlags, screenFromFlags } from "./screen.js";

type Flags = Partial<ScreenFlags> & EvaluateScreeningOptions & JsonFlag;

export function addEvaluateScreening(evaluate: Command): void {
  const command = evaluate
    .command("screening")
    .description("score screening as the n2c2 2018 scorer does, or on TrialGPT's criteria");
  addGoldOptions(command, "n2c2 XML, a table of labels, TrialGPT's annotations.json, or a folder that holds one")
    .addOption(new Option("--run <folder>", "score this finished run").conflicts(["notes", "out", "model", "reader"]))
    .option("--notes <paths...>", "without --run, the notes to screen (default: the gold XML's own)")
    .option("--protocol <name or file>", "without --run, the protocol to screen by", "n2c2-2018")
    .option("--out <folder>", "without --run, keep the run here, with the model's replies");
  addExamples(
    command,
    "evaluate screening --gold n2c2/track1/test",
    "evaluate screening --gold labels.csv --run out/trial --json",
  );
  addScreenOptions(command).action(async (flags: Flags) => {
    if (flags.dryRun) throw new RefusedError("a dry run has no verdicts to score; use screen --dry-run");
    const { findTrialGpt } = await import("../../tasks/screening/scoring/read-trialgpt.js");
    if (findTrialGpt(flags.gold)) {
      const { evaluateTrialGpt } = await import("../../tasks/screening/evaluate-trialgpt.js");
      const { formatPairScores } = await import("./format-pair-scores.js");
      const scores = await runFromFlags(flags as ScreenFlags, (options) => evaluateTrialGpt({ ...flags, ...options }));
      return printResult(flags, scores, () => formatPairScores(scores));
    }
    const { evaluateScreening } = await import("../../tasks/screening/evaluate-screening.js");
    const { formatScreeningScores } = await import("../../tasks/screening/scoring/format-screening-scores.js");
    const scores = await evaluateScreening({ ...flags, ...noteOptionsFrom(flags) }, (paths, options) =>
      screenFromFlags(paths, flags as ScreenFlags, options),
    );
    printResult(flags, scores, () => formatScreeningScores(scores));
  });
}

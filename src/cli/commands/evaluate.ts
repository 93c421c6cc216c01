import { type Command, Option } from "commander";
import { cautionsOf } from "../../engine/pages/cautions-of.js";
import { formatScores } from "../../evaluation/precision-recall.js";
import { RefusedError } from "../../platform/errors.js";
import { formatTable } from "../../platform/format.js";
import { SCREENING } from "../../tasks/built-in-tasks.js";
import { relationCautions } from "../../tasks/drugs/results/relations-summary.js";
import type { EvaluateRelationsOptions, EvaluateTaskOptions } from "../../tasks/evaluate.js";
import type { EvaluateScreeningOptions } from "../../tasks/screening/screen.js";
import type { EvaluateConceptsOptions } from "../../tasks/tagging/evaluate-concepts.js";
import type { EvaluateContextOptions } from "../../tasks/tagging/evaluate-context.js";
import { addExamples } from "../add-examples.js";
import type { ModelFlags } from "../options/model-options.js";
import { noteOptionsFrom } from "../options/note-options.js";
import { addGoldOptions, indexOption, parseCount, rulesOption, threadsOption } from "../options/shared-options.js";
import { addRelationReaderOptions, addTaskOptions, taskCommands } from "../options/task-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { type JsonFlag, printResult } from "../terminal/print.js";
import { showProgress } from "../terminal/show-progress.js";
import { addScreenOptions, type ScreenFlags, warnOfChanges } from "./screen.js";

type Flags = Partial<ScreenFlags> & EvaluateScreeningOptions & JsonFlag;

function addEvaluateScreening(evaluate: Command): void {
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
    const { findTrialGpt, formatPairScores } = await import("../../tasks/screening/scoring/trialgpt.js");
    if (findTrialGpt(flags.gold)) {
      const { evaluateTrialGpt } = await import("../../tasks/screening/evaluate-trialgpt.js");
      const scores = await runFromFlags(flags as ScreenFlags, (options) => evaluateTrialGpt({ ...flags, ...options }));
      return printResult(flags, scores, () => formatPairScores(scores));
    }
    const tasks = await import("../../tasks/evaluate.js");
    const { formatScreeningScores } = await import("../../tasks/screening/scoring/score-screening.js");
    const { scores, changes } = await runFromFlags(flags as ScreenFlags, (options) =>
      tasks.evaluate(SCREENING, { ...flags, ...options, ...noteOptionsFrom(flags) }),
    );
    warnOfChanges(changes);
    if (scores) printResult(flags, scores, () => formatScreeningScores(scores));
  });
}

type EvaluateFlags = ModelFlags & EvaluateRelationsOptions & { misses?: boolean };

function addEvaluateRelations(evaluate: Command): void {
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
    const { evaluateRelations } = await import("../../tasks/evaluate.js");
    const { format, caveat, notes, scores, summary, model } = await runFromFlags(flags, (options) =>
      evaluateRelations({ ...flags, ...options }),
    );
    if (!scores) return;
    const { formatMisses, formatRelationScores } = await import("../../tasks/drugs/scoring/score-relations.js");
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

function addEvaluateConcepts(evaluate: Command): void {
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

function addEvaluateContext(evaluate: Command): void {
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

function addEvaluateTasks(evaluate: Command): void {
  for (const { command, gold = "JSON Lines with id, text and answer", settings, taskOf, example } of taskCommands(
    evaluate,
  )) {
    addGoldOptions(command.description(`score: ${command.description()}`), gold)
      .option("--run <folder>", "a finished run (default: read the gold's notes now)")
      .option("--out <folder>", "keep the run that is made, so that a model's can resume")
      .option("--limit <count>", "score only this many cases, the same ones each time", parseCount)
      .addOption(threadsOption());
    addExamples(command, `evaluate ${example.task} --gold gold/ --split held-out${example.flags}`);
    if (settings?.includes("notes"))
      command.option("--notes <path>", "the notes that the gold's ids and offsets point into");
    if (settings?.includes("top"))
      command.option("--top <count>", "score this many of the most frequent codes (default: 50)", parseCount);
    addTaskOptions(command, settings).action(async () => {
      const flags = command.opts<ModelFlags & EvaluateTaskOptions & JsonFlag>();
      const { evaluateTask } = await import("../../tasks/evaluate.js");
      const { description, cases, groups, scores, summary, model } = await runFromFlags(flags, (options) =>
        evaluateTask(taskOf(), { ...flags, ...options }),
      );
      if (!groups) return;
      const own = Object.entries(scores ?? {}).map(([name, score]) => [
        name,
        Number.isInteger(score) ? score : score.toFixed(3),
      ]);
      const parts = [
        `Split: ${flags.split}. Cases: ${cases}. ${description}`,
        formatScores("group", groups),
        ...(own.length > 0 ? [formatTable(["score", "value"], own)] : []),
        ...(summary ? cautionsOf(summary) : []),
      ];
      const { dropped, failedNotes } = summary ?? {};
      printResult(flags, { description, cases, groups, scores, dropped, failedNotes, model }, () => parts.join("\n\n"));
    });
  }
}

export function addEvaluateCommand(program: Command): void {
  const evaluate = program.command("evaluate").description("score a task against gold labels");
  addExamples(evaluate, "evaluate screening --gold labels.csv --run out/trial");
  addEvaluateScreening(evaluate);
  addEvaluateRelations(evaluate);
  addEvaluateConcepts(evaluate);
  addEvaluateContext(evaluate);
  addEvaluateTasks(evaluate);
}

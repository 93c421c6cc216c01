import type { Command } from "commander";
import { listFirst, printable } from "../../platform/format.js";
import type { PurgeResult } from "../../tasks/purge.js";
import { addExamples } from "../add-examples.js";
import { jsonOption } from "../options/shared-options.js";
import { type JsonFlag, markFailedItems, printResult, warn } from "../terminal/print.js";
import { showProgress } from "../terminal/show-progress.js";
import { withCancel } from "../terminal/with-cancel.js";

const NAMES_SHOWN = 5;

function formatPlace({ folder, found, deleted }: PurgeResult["places"][number], undo?: boolean): string {
  const whole = deleted.length > 0 ? ` Deleted whole: ${listFirst(deleted, NAMES_SHOWN)}.` : "";
  return printable(`${folder}: patients ${undo ? "let back in" : "erased"}: ${found.length}.${whole}`);
}

export function addPurgeCommand(program: Command): void {
  const command = program
    .command("purge")
    .description("erase patients from corpora and the folders of runs, and keep them out")
    .argument("<patients...>", "ids, as the results give them")
    .option("--corpus <folders...>", "corpora")
    .option("--run <folders...>", "the --out or --shared folders of runs, or folders that hold runs or corpora")
    .option("--undo", "let later exports bring these patients back")
    .addOption(jsonOption());
  addExamples(command, "purge 1003 1017 --corpus hospital --run out");
  command.action(async (ids: string[], flags: { corpus?: string[]; run?: string[]; undo?: boolean } & JsonFlag) => {
    const { purge } = await import("../../tasks/purge.js");
    const onProgress = (done: number, total: number) => showProgress("Purging folders", done, total);
    const result = await withCancel(
      "Cancelled, with the purge unfinished. Run the same command again.",
      () => purge(ids, { corpora: flags.corpus, runs: flags.run, undo: flags.undo, onProgress }),
      { graceSeconds: 0 },
    );
    printResult(flags, result, () => result.places.map((place) => formatPlace(place, flags.undo)).join("\n"));
    if (result.notFound.length === 0) return;
    warn(`found nowhere: ${result.notFound.join(", ")}. Ids must be exactly as in the results.`);
    markFailedItems();
  });
}

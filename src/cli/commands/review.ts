import { once } from "node:events";
import { type Command, Option } from "commander";
import type { ReviewOptions } from "../../tasks/screening/review/review.js";
import { addExamples } from "../add-examples.js";
import { parseCount, parseNumber } from "../options/shared-options.js";
import { warn } from "../terminal/print.js";
import { withCancel } from "../terminal/with-cancel.js";

export function addReviewCommand(program: Command): void {
  const command = program
    .command("review")
    .description("confirm or override a screening run's verdicts in the browser")
    .argument("<folder>", "the --out folder of `screen`")
    .option("--port <number>", "the port on 127.0.0.1 (default: any that is free)", parseNumber)
    .option("--reviewer <name>", "the name that goes with each decision (default: your login name)")
    .addOption(
      new Option("--audit [count]", "draw this many rejected patients at random, to estimate how many were missed")
        .preset("100")
        .argParser(parseCount),
    )
    .option("--seed <text>", "settles whom --audit draws (default: 1)")
    .option("--export-gold <file>", "write the decisions as labels for `evaluate screening`, and serve nothing");
  addExamples(command, "review out/trial", "review out/trial --audit 100", "review out/trial --export-gold gold.csv");
  command.action(async (folder: string, flags: ReviewOptions & { exportGold?: string }) => {
    const { exportGold, review } = await import("../../tasks/screening/review/review.js");
    if (flags.exportGold !== undefined) {
      const { labels, stale, orphaned } = exportGold(folder, flags.exportGold);
      console.log(`Labels written to ${flags.exportGold}: ${labels}.`);
      if (stale > 0) warn(`decisions left out because their evidence has changed: ${stale}`);
      if (orphaned > 0) warn(`decisions left out because their criterion is gone: ${orphaned}`);
      return;
    }
    const { url, close } = await review(folder, { ...flags, onWarning: warn });
    async function serve(signal: AbortSignal): Promise<void> {
      console.error("Open this link, which works once. Decisions are saved as you make them. Ctrl-C stops.");
      console.log(url);
      await once(signal, "abort");
      await close();
    }
    const unfinished = "Stopped before cohort.csv was written. The same command brings it up to date.";
    await withCancel(unfinished, serve, { graceSeconds: 60 });
    console.error("Stopped, with the decisions saved. The same command goes on from them.");
  });
}

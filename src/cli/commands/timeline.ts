import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import type { TimelineLinesOptions } from "../../tasks/timeline/read-timeline.js";
import { addExamples } from "../add-examples.js";
import { addNoteOptions, NOTES_HELP, noteOptionsFrom } from "../options/note-options.js";
import { addScaleOptions, factsOption, indexOption, rulesOption } from "../options/shared-options.js";
import { withCancel } from "../terminal/with-cancel.js";

export function addTimelineCommand(program: Command): void {
  const command = program
    .command("timeline")
    .description("print each patient's events, from notes and rows, as JSON lines")
    .argument("[notes...]", `${NOTES_HELP}, or a corpus`)
    .addOption(factsOption())
    .option("--as-of <date>", "leave out the notes and rows that follow this date")
    .addOption(indexOption())
    .addOption(rulesOption());
  addExamples(command, "timeline notes.csv", "timeline notes/ --facts labs.csv --as-of 2025-06-30");
  addScaleOptions(addNoteOptions(command)).action(async (notes: string[], flags: TimelineLinesOptions) => {
    if (notes.length === 0 && !flags.facts) command.error("error: give the notes to read, or --facts");
    const { timelineLines } = await import("../../tasks/timeline/read-timeline.js");
    await withCancel("Cancelled, and the output is incomplete.", (signal) =>
      pipeline(timelineLines(notes, { ...flags, ...noteOptionsFrom(flags), signal }), process.stdout, {
        signal,
        end: false,
      }),
    );
  });
}

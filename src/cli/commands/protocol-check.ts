import type { Command } from "commander";
import type { CheckProtocolOptions } from "../../tasks/screening/check-protocol.js";
import { addExamples } from "../add-examples.js";
import { addNoteOptions, noteOptionsFrom } from "../options/note-options.js";
import { indexOption, jsonOption, rulesOption } from "../options/shared-options.js";
import { type JsonFlag, printResult } from "../terminal/print-result.js";
import { showReading } from "../terminal/show-progress.js";
import { markFailedItems } from "../terminal/warn.js";
import { withCancel } from "../terminal/with-cancel.js";

export function addProtocolCheck(protocol: Command): void {
  const command = protocol
    .command("check")
    .description("show what a protocol's concept sets hold and match, warn of overlaps, and run its examples")
    .argument("<protocol>", "a YAML file, or a shipped protocol's name; - is standard input")
    .argument("[notes...]", "files or folders of notes in which to count matches")
    .addOption(indexOption())
    .addOption(rulesOption())
    .addOption(jsonOption("the result"));
  addExamples(command, "protocol check trial.yaml", "protocol check trial.yaml notes.csv");
  addNoteOptions(command).action(async (file: string, notes: string[], flags: CheckProtocolOptions & JsonFlag) => {
    const { checkProtocol } = await import("../../tasks/screening/check-protocol.js");
    const { formatProtocolCheck } = await import("../../tasks/screening/format-protocol-check.js");
    const check = await withCancel("Cancelled. A sample of the notes is quicker to check.", (signal) =>
      checkProtocol(file, { ...flags, ...noteOptionsFrom(flags), notes, onRead: showReading, signal }),
    );
    printResult(flags, check, () => formatProtocolCheck(check));
    if (check.examples.some(({ verdict, expected }) => verdict !== expected)) markFailedItems();
  });
}

import type { Command } from "commander";
import { DATE_ORDERS, type NoteOptions, readingOptions } from "../../input/note-options.js";
import type { OptOutAccount } from "../../input/read-opt-out.js";
import { placeInFile } from "../../platform/errors.js";
import { listFirst } from "../../platform/format.js";
import { markFailedItems, warn, withFlags } from "../terminal/print.js";
import { choiceOption } from "./shared-options.js";

const MESSAGES_SHOWN = 50;

export const NOTES_HELP = "files or folders of notes; - is standard input";

export function addNoteOptions(command: Command): Command {
  return command
    .optionsGroup("Notes:")
    .option("--text-column <name>", "the column that holds the note")
    .option("--id-column <name>", "the column that holds the note's id")
    .option("--patient-column <name>", "the column that holds the patient's id")
    .option("--date-column <name>", "the column that holds the note's date")
    .addOption(
      choiceOption("--date-order <order>", "how to read 03/04/2019, in columns and in notes' text", DATE_ORDERS),
    )
    .option("--patient-folders", "text files belong to the patient whom their folder names")
    .option("--opt-out <file>", "a list or table of the ids of patients whose notes must not be read")
    .optionsGroup("Options:");
}

function limitedPrinter(kind: string): (message: string) => void {
  let count = 0;
  return (message) => {
    if (++count <= MESSAGES_SHOWN) warn(message);
    if (count !== MESSAGES_SHOWN + 1) return;
    process.once("exit", () => warn(`and ${count - MESSAGES_SHOWN} more ${kind}`));
  };
}

function describeEntries({ entries, unmatched }: OptOutAccount): string {
  const counts = `opt-out entries: ${entries}, of which ${entries - unmatched.length} matched`;
  if (unmatched.length === 0) return counts;
  const named = unmatched.map(({ line, id }) => `line ${line}${id ? ` (${id})` : ""}`);
  return `${counts} and ${unmatched.length} matched nobody: ${listFirst(named, MESSAGES_SHOWN)}`;
}

/** The options for reading notes, with failures and warnings sent to stderr. A failure sets the exit code. */
export function noteOptionsFrom(flags: NoteOptions): NoteOptions {
  const printFailure = limitedPrinter("files or rows were set aside");
  return {
    ...readingOptions(flags),
    onWarning: limitedPrinter("warnings"),
    onOptOut(count, list) {
      const nobody = "the opt-out list matches nobody. Check that it holds the same kind of id as the notes";
      warn(count > 0 ? `patients left out by the opt-out list: ${count}` : nobody);
      warn(describeEntries(list));
    },
    onFailure(failure) {
      // The job keeps this object for its report and manifest, which must name flags too.
      failure.reason = withFlags(failure.reason);
      const { file, line, reason } = failure;
      printFailure(`set aside ${placeInFile(file, line)}: ${reason}`);
      markFailedItems();
    },
  };
}

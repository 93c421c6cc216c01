import { Command, Help } from "commander";
import { packageVersion } from "../platform/paths.js";
import { addExamples } from "./add-examples.js";
import { addCompareCommand } from "./commands/compare.js";
import { addCorpusCommand } from "./commands/corpus.js";
import { addEvaluateCommand } from "./commands/evaluate.js";
import { addExtractCommand } from "./commands/extract.js";
import { addOntologyCommand } from "./commands/ontology.js";
import { addProtocolCommand } from "./commands/protocol.js";
import { addPurgeCommand } from "./commands/purge.js";
import { addReviewCommand } from "./commands/review.js";
import { addScreenCommand } from "./commands/screen.js";
import { addTagCommand } from "./commands/tag.js";
import { addTimelineCommand } from "./commands/timeline.js";
import { addTrainCommand } from "./commands/train.js";
import { addWorkerCommand } from "./commands/worker.js";
import { checkPaths, copyPipes } from "./options/paths.js";
import { learnFlags } from "./terminal/print.js";

/** The tree of commands. Each imports its job only when it runs, which keeps start-up short. */
export function createProgram(): Command {
  const program = new Command("chartsift")
    .description("Answers from clinical notes, each with its quote.")
    .version(packageVersion(), "-V, --version", "print the version")
    .helpOption("-h, --help", "show the options and examples")
    .showHelpAfterError("Add --help to see the options and examples.")
    .configureHelp({
      optionDescription(option) {
        return Help.prototype.optionDescription.call(this, option) + (option.mandatory ? " (required)" : "");
      },
    })
    .exitOverride()
    .hook("preAction", (_, command) => checkPaths(command))
    .hook("preAction", (_, command) => copyPipes(command));
  addScreenCommand(program);
  addReviewCommand(program);
  addExtractCommand(program);
  addTagCommand(program);
  addTimelineCommand(program);
  addCorpusCommand(program);
  addPurgeCommand(program);
  addWorkerCommand(program);
  addOntologyCommand(program);
  addProtocolCommand(program);
  addEvaluateCommand(program);
  addCompareCommand(program);
  addTrainCommand(program);
  learnFlags(program);
  return addExamples(
    program,
    "screen notes.csv --protocol n2c2-2018 --out out/trial",
    "extract relations notes.csv --out out/drugs",
    "tag note.txt",
  ).addHelpText("after", "\nExit codes: 0 done, 1 done with failed items, 2 refused or stopped.");
}

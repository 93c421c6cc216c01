import type { Command } from "commander";
import type { CheckProtocolOptions } from "../../tasks/screening/check-protocol.js";
import type { DraftOptions } from "../../tasks/screening/drafting/draft-protocols.js";
import { addExamples } from "../add-examples.js";
import { addModelOptions, EXAMPLE_MODEL, type ModelFlags } from "../options/model-options.js";
import { addNoteOptions, noteOptionsFrom } from "../options/note-options.js";
import { isStandardInput } from "../options/paths.js";
import { indexOption, jsonOption, rulesOption } from "../options/shared-options.js";
import { runFromFlags } from "../run-from-flags.js";
import { type JsonFlag, markFailedItems, printResult, warn } from "../terminal/print.js";
import { showProgress, showReading } from "../terminal/show-progress.js";
import { withCancel } from "../terminal/with-cancel.js";

function addProtocolDraft(protocol: Command): void {
  const command = protocol
    .command("draft")
    .description("turn eligibility criteria into a protocol to review and edit")
    .argument("[criteria...]", "text files, or ClinicalTrials.gov JSON or XML; - is standard input", ["-"])
    .option("--out <file or folder>", "a .yaml file, or a folder for a file a trial (default: print)")
    .addOption(indexOption());
  addExamples(
    command,
    "protocol draft criteria.txt --out trial.yaml",
    `protocol draft NCT01234567.json ${EXAMPLE_MODEL}`,
  );
  addModelOptions(command).action(async (paths: string[], flags: ModelFlags & DraftOptions) => {
    if (flags.out === "-") command.setOptionValue("out", undefined);
    const { draftProtocols } = await import("../../tasks/screening/drafting/draft-protocols.js");
    const { readPiped } = await import("../../platform/files/read-text.js");
    if (paths.some(isStandardInput) && process.stdin.isTTY) console.error("Paste the criteria, then press Ctrl-D.");
    const sources = await Promise.all(
      paths.map(async (path) => (isStandardInput(path) ? { text: await readPiped(process.stdin) } : path)),
    );
    const { drafts, empty } = await runFromFlags(flags, (options) =>
      draftProtocols(sources, {
        ...flags,
        ...options,
        onProgress: undefined,
        onDraft: ({ stage, done, total }) => showProgress(`Drafting by ${stage}`, done, total),
      }),
    );
    if (flags.dryRun) return;
    if (!flags.out) process.stdout.write(drafts.map(({ yaml }) => yaml).join("---\n"));
    const criteria = drafts.flatMap((draft) => draft.criteria);
    const rules = criteria.filter(({ rule }) => rule).length;
    const atVisit = criteria.filter((criterion) => criterion.atVisit).length;
    console.error(
      `Criteria: ${criteria.length}. With a rule: ${rules}. Decided at the visit: ${atVisit}. Left as questions: ${criteria.length - rules - atVisit}.`,
    );
    if (drafts.length > 1 && !flags.out)
      console.error(`These are ${drafts.length} protocols: --out FOLDER writes a file for each.`);
    for (const name of empty) warn(`${name} has no criteria, and got no protocol.`);
    if (empty.length > 0) markFailedItems();
  });
}

function addProtocolCheck(protocol: Command): void {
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
    const { checkProtocol, formatProtocolCheck } = await import("../../tasks/screening/check-protocol.js");
    const check = await withCancel("Cancelled. A sample of the notes is quicker to check.", (signal) =>
      checkProtocol(file, { ...flags, ...noteOptionsFrom(flags), notes, onRead: showReading, signal }),
    );
    printResult(flags, check, () => formatProtocolCheck(check));
    if (check.examples.some(({ verdict, expected }) => verdict !== expected)) markFailedItems();
  });
}

export function addProtocolCommand(program: Command): void {
  const protocol = program.command("protocol").description("draft a protocol from a trial's criteria, and check one");
  addExamples(protocol, "protocol draft criteria.txt --out trial.yaml", "protocol check trial.yaml");
  addProtocolDraft(protocol);
  addProtocolCheck(protocol);
}

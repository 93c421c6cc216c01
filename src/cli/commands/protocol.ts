import type { Command } from "commander";
import { addExamples } from "../add-examples.js";
import { addProtocolCheck } from "./protocol-check.js";
import { addProtocolDraft } from "./protocol-draft.js";

export function addProtocolCommand(program: Command): void {
  const protocol = program.command("protocol").description("draft a protocol from a trial's criteria, and check one");
  addExamples(protocol, "protocol draft criteria.txt --out trial.yaml", "protocol check trial.yaml");
  addProtocolDraft(protocol);
  addProtocolCheck(protocol);
}

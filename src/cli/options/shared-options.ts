import { Option } from "commander";
import { GROUPS } from "../../ontology/concept.js";
import { parseChoice, parseChoices } from "./option-values.js";

/** Its value may be typed in any case. */
export function choiceOption(flags: string, help: string, choices: readonly string[]): Option {
  return new Option(flags, help).choices(choices).argParser((text) => parseChoice(text, choices));
}

export const indexOption = (): Option =>
  new Option("--index <folder>", 'the ontology index, or "starter" (default: ./index, or else the starter vocabulary)');

export const rulesOption = (): Option => new Option("--rules <file>", "a table of extra context rules");

export const factsOption = (): Option =>
  new Option("--facts <paths...>", "tables of results, drugs, diagnoses and procedures: CSV, FHIR or OMOP");

export const groupsOption = (use: string, byDefault: string): Option =>
  new Option("--groups <names>", `the groups to ${use}, of ${GROUPS.join(", ")} (default: ${byDefault})`).argParser(
    parseChoices(GROUPS),
  );

export const jsonOption = (what = "the summary"): Option => new Option("--json", `print ${what} as JSON`);

export const reportTextOption = (): Option =>
  new Option("--report-without-text", "keep all note text out of report.html (the other files still quote it)");

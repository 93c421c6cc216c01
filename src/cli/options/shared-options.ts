import { type Command, InvalidArgumentError, Option } from "commander";
import { SPLITS } from "../../evaluation/split.js";
import { GROUPS } from "../../ontology/concept.js";

/** Reads 50000, 50,000 and 50_000 alike. */
const readNumber = (text: string): number =>
  text.trim() ? Number(text.replace(/[,_](?=\d{3}(?!\d))/g, "")) : Number.NaN;

export function parseNumber(text: string): number {
  const number = readNumber(text);
  if (Number.isNaN(number)) throw new InvalidArgumentError("It must be a number.");
  return number;
}

export function parseCount(text: string): number {
  const count = readNumber(text);
  if (!Number.isInteger(count) || count < 1) throw new InvalidArgumentError("It must be a whole number above 0.");
  return count;
}

/** For an option that takes several values, parted by commas or by repeating the option. */
export function parseList(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}

/** The one of `choices` that the text names, in any case. */
export function parseChoice<Choice extends string>(text: string, choices: readonly Choice[]): Choice {
  const choice = choices.find((known) => known.toLowerCase() === text.trim().toLowerCase());
  if (choice === undefined) throw new InvalidArgumentError(`Allowed choices are ${choices.join(", ")}.`);
  return choice;
}

/** As `parseList`, for values among `choices`. */
export function parseChoices<Choice extends string>(choices: readonly Choice[]) {
  return (text: string, earlier: Choice[] = []): Choice[] => [
    ...earlier,
    ...parseList(text).map((item) => parseChoice(item, choices)),
  ];
}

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

export function threadsOption(): Option {
  return new Option("--threads <count>", "threads for large input (default: one a core, up to 8)").argParser(
    parseCount,
  );
}

export function addScaleOptions(command: Command): Command {
  return command
    .addOption(threadsOption())
    .option("--queue <url>", "the Redis server of a queue of workers, such as redis://localhost:6379")
    .option("--shared <folder>", "with --queue: a folder that every machine reaches, for notes and results");
}

/** The options that every `evaluate` task has. `gold` says what the task takes as gold. */
export function addGoldOptions(command: Command, gold: string): Command {
  return command
    .requiredOption("--gold <path>", gold)
    .addOption(choiceOption("--split <name>", "score only this part of the gold", SPLITS).default("all"))
    .addOption(jsonOption("the scores"));
}

import { InvalidArgumentError } from "commander";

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

const BUILT_IN_DATE = /^(?:1[4-7]|22|2[7-9]|3[0-6]|5[0-8])$/;
const MS_PER_DAY = 86_400_000;

/** As much of a built-in number format as `numberText` needs. */
export function builtInFormat(id: string): string {
  if (BUILT_IN_DATE.test(id)) return "d";
  return id === "9" || id === "10" ? "0%" : "";
}

const plain = (number: number): string => String(Number(number.toPrecision(15)));

/** A number as its cell shows it, but never rounded: a date in ISO, 0.072 as 7.2%, and 101 as 00101. */
export function numberText(number: number, format: string, epoch: number): string {
  const date = /[dy]/i.test(format) && new Date(epoch + Math.round(number * MS_PER_DAY)).toJSON();
  if (date) return date;
  if (format.includes("%")) return `${plain(number * 100)}%`;
  // Excel keeps 15 digits. A longer id has lost its last ones, which this form shows.
  if (number >= 1e15) return number.toExponential(14);
  const zeros = number >= 0 && /^(00+)(?:\.(0+))?$/.exec(format);
  if (!zeros) return plain(number);
  const [whole, decimals = ""] = plain(number).split(".");
  return [whole.padStart(zeros[1].length, "0"), decimals.padEnd(zeros[2]?.length ?? 0, "0")].filter(Boolean).join(".");
}

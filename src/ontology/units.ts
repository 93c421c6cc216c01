import { cached } from "../platform/collections.js";
import { unitsIn } from "../text/load-phrase-table.js";

/** The spellings that may follow a result. A period after one is left to the sentence. */
const OF_RESULTS = unitsIn("results").filter(([phrase]) => !phrase.endsWith("."));

export const RESULT_UNITS = OF_RESULTS.map(([phrase]) => phrase);

/** Without case, spaces or the marks of a power: "× 10⁹/L", "10^9/L", "10(9)/L" and a registry's "109/L" are alike. */
function fold(name: string): string {
  return name
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("μ", "u")
    .replace(/\s/g, "")
    .replace(/^[x×*](?=10)|\^/g, "")
    .replace(/^10[e*(](\d+)\)?/, "10$1");
}

const CODES = new Map(OF_RESULTS.filter(([, { code }]) => code).map(([phrase, { code }]) => [fold(phrase), code]));

const codeOf = (spelling: string) => CODES.get(spelling)?.toLowerCase() ?? spelling;

const keys = new Map<string, string>();
const MOST_KEYS = 5000;

/** The same for each spelling of a unit: "mg/dL", "milligrams per deciliter". Each value read asks for several. */
export function unitKey(name: string): string {
  if (keys.size > MOST_KEYS) keys.clear();
  return cached(keys, name, () => spellKey(name));
}

function spellKey(name: string): string {
  return fold(name)
    .replace(/per(?!cent)/g, "/")
    .replace(/^cells\//, "/")
    .split("/")
    .map((part) => {
      const amount = /^(.+?)(?:%|percent)$/.exec(part)?.[1];
      return amount ? `${codeOf(amount)}%` : codeOf(part);
    })
    .join("/");
}

const MASSES = new Set(
  OF_RESULTS.flatMap(([phrase, row]) => (row.class === "mass" && row.code !== "%" ? unitKey(phrase) : [])),
);

/** Whether a unit is a mass, alone or per volume, as those of most blood tests are. */
export function isMassOrConcentration(name: string): boolean {
  const [amount, volume] = unitKey(name).replace(/%$/, "/dl").split("/");
  return MASSES.has(amount) && (volume === undefined || /^[dmu]?l$/.test(volume));
}

/** Whether `written` is `unit` with one half left out: the "ng" of ng/mL, the "uL" of K/uL. */
export function isHalfOf(written: string, unit: string): boolean {
  const key = unitKey(written);
  const [amount, divisor] = unitKey(unit).split("/");
  // Other divisors are amounts in their own right: "lactate 2 L", "pulse 30 minutes later".
  const mayDivide = key === "ul" || key === "dl" || written === "minute";
  return divisor !== undefined && key === (mayDivide ? divisor : amount);
}

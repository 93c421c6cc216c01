import { splitCell } from "../platform/tables/read-data-table.js";
import { readRules } from "../text/load-phrase-table.js";

/** A scale whose levels have names. ontology/rules/scales.tsv explains the fields. */
export interface Scale {
  name: string;
  pattern: RegExp;
  named: ReadonlyMap<string, number[]>;
  words: string[];
  diseases: string[];
  raisedBy: string[];
}

/** A level spans all its sub-levels, so that they compare as numbers: III is 3 to 3.9, and IIIB is 3.2 to 3.29. */
export interface Level {
  written: string;
  low: number;
  high: number;
}

type Column = "scale" | "prefix" | "letters" | "named" | "words" | "diseases" | "raised by";

const ROMAN = ["0", "I", "II", "III", "IV", "V"];

export function readScales(): Scale[] {
  return readRules<Column>("scales.tsv").map((row) => {
    const named = splitCell(row.named).map((entry) => entry.split(/=| to /));
    const names = named.map(([name]) => name).join("|") || "(?!)";
    const numbered = String.raw`(?:${row.prefix})?(IV|V|I{1,3}|\d\d?)(?:[ -]?([${row.letters}])([1-3])?)?`;
    return {
      name: row.scale,
      pattern: new RegExp(String.raw`^(?:(${names})(?:\d\d?)?|${numbered})(?![a-z\d]|\.\d)`, "i"),
      named: new Map(named.map(([name, ...limits]) => [name.toLowerCase(), limits.map(Number)])),
      words: splitCell(row.words),
      diseases: splitCell(row.diseases),
      raisedBy: splitCell(row["raised by"]),
    };
  });
}

/** The level with which `text` starts. */
export function parseLevel({ pattern, named }: Scale, text: string): Level | undefined {
  const match = pattern.exec(text);
  if (!match) return undefined;
  const [written, name, numeral, letter, digit] = match;
  if (name) {
    const [low, high] = named.get(name.toLowerCase()) ?? [];
    const points = Number(written.slice(name.length) || Number.NaN);
    if (Number.isNaN(points)) return { written, low, high };
    return points >= low && points <= high ? { written, low: points, high: points } : undefined;
  }
  const whole = Number(numeral) || ROMAN.indexOf(numeral.toUpperCase());
  // Where the numbers have no letters, they are points.
  if (!pattern.test(`${whole}b`)) return { written, low: whole, high: whole };
  const tenths = letter ? letter.toLowerCase().charCodeAt(0) - 96 : 0;
  const low = whole * 100 + tenths * 10 + Number(digit ?? 0);
  return { written, low: low / 100, high: (low + (digit ? 0 : letter ? 9 : 90)) / 100 };
}

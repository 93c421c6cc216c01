import { LIMITS, over } from "../platform/limits.js";
import { sha256 } from "../platform/sha256.js";
import { isRoundedNumber, rounded } from "../platform/tables/table-row.js";

// Taken as an id, any of these would make one patient of everyone who lacks one.
const NO_VALUE = /^(?:null|\(null\)|<na>|n\/?a|nan|nat|none|unknown|\\n|[-.?]+|#n\/a|#[a-z/0]+[!?]|)$/i;

/** A value from a table, or undefined however its absence is written. */
export function cellValue(cell = ""): string | undefined {
  const value = cell.trim();
  // pandas writes whole numbers as 101.0 in a column that has a gap.
  return NO_VALUE.test(value) ? undefined : value.replace(/^(\d+)\.0$/, "$1");
}

/** As `cellValue`, for a patient's or note's id, whose digits a spreadsheet may have grouped: "10,345". */
export function idValue(cell?: string): string | undefined {
  return cellValue(cell)?.replace(/^[1-9]\d{0,2}(?:[,\u00a0\u202f]\d{3})+$/, (number) => number.replace(/\D/g, ""));
}

export function idFault(id: string | undefined): string | undefined {
  if (id === undefined) return undefined;
  if (isRoundedNumber(id)) return rounded("id");
  if (id.length > LIMITS.id.most || /[\r\n]/.test(id)) return `the id has a line break, or is ${over(LIMITS.id)}`;
  return undefined;
}

export function isYes(cell = ""): boolean {
  return /^\s*(?:1(?:\.0)?|t|true|y|yes)\s*$/i.test(cell);
}

export function rangeOf(low: unknown, high: unknown): string | undefined {
  if (low === undefined) return high === undefined ? undefined : `<=${high}`;
  return high === undefined ? `>=${low}` : `${low}-${high}`;
}

/** The distinct values that are defined, in order. */
export const present = (...values: (string | undefined)[]): string[] => [
  ...new Set(values.filter((value) => value !== undefined)),
];

/** A numeric id as a spreadsheet saves it: "00123" is "123". */
export const withoutZeros = (id: string): string => id.replace(/^0+(?=\d+$)/, "");

/** What is left of an id however a spreadsheet or a typist has treated it: no case, leading zeros or grouping of digits. */
export function looseId(id: string): string {
  return id
    .normalize("NFKC")
    .toLowerCase()
    .replace(/\p{Cf}/gu, "")
    .replace(/^[\s'"‘“]+|(?<![\s'"’”.])[\s'"’”.]+$/g, "")
    .replace(/^(?:patient\/|urn:uuid:)/, "")
    .replace(/^\d[\d\s,.-]*$/, (number) => number.replace(/\.0$|\D/g, "").replace(/^0+(?=\d)/, ""));
}

/** Looser still, for those who must be left out: "MRN 001234" is "1234", and "E-055012" is "e55012". */
export function idKey(id: string): string {
  return looseId(id)
    .replace(/[^\p{L}\p{N}]/gu, "")
    .replace(/^(?:mrn|patient)(?=.*\d)/, "")
    .replace(/^(\p{L}*)0+(?=\d)/u, "$1");
}

/** Stands for an id in a store that must know it again. A short id can be guessed from it. */
export const hashOfId = (id: string): string => sha256(idKey(id)).slice(0, 32);

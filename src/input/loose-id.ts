import { sha256 } from "../platform/sha256.js";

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

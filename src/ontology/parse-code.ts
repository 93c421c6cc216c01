/** Our prefix for each vocabulary, then what UMLS, OMOP, OBO, FHIR and VSAC call it. */
const ALIASES: Record<string, string> = {
  UMLS: "CUI UMLS_CUI http://www.nlm.nih.gov/research/umls 2.16.840.1.113883.6.86",
  SNOMED: "SCT SCTID SNOMEDCT SNOMED_CT SNOMEDCT_US http://snomed.info/sct 2.16.840.1.113883.6.96",
  MESH: "MSH http://id.nlm.nih.gov/mesh https://www.nlm.nih.gov/mesh 2.16.840.1.113883.6.177",
  RXNORM: "RXCUI RXN http://www.nlm.nih.gov/research/umls/rxnorm 2.16.840.1.113883.6.88",
  LOINC: "LNC http://loinc.org 2.16.840.1.113883.6.1",
  ICD10CM: "http://hl7.org/fhir/sid/icd-10-cm 2.16.840.1.113883.6.90",
  ICD9CM: "http://hl7.org/fhir/sid/icd-9-cm 2.16.840.1.113883.6.103",
  CPT: "CPT4 http://www.ama-assn.org/go/cpt 2.16.840.1.113883.6.12",
  HP: "HPO",
};

const plain = (system: string) => system.toUpperCase().replace(/^URN:OID:|[\s_-]/g, "");

const PREFIXES = new Map(
  Object.entries(ALIASES).flatMap(([prefix, aliases]) => aliases.split(" ").map((alias) => [plain(alias), prefix])),
);

/** The prefix that ids have here, given any usual name or address of their vocabulary. */
export function prefixFor(system: string): string {
  return PREFIXES.get(plain(system)) ?? plain(system);
}

export function prefixOf(id: string): string {
  return id.slice(0, id.indexOf(":"));
}

/** An id from a vocabulary's name and its own code. UMLS writes some codes with their prefix ("HP:0001250"). */
export function idFor(prefix: string, code: string): string {
  return code.startsWith(`${prefix}:`) ? code : `${prefix}:${code}`;
}

/** The id that a user's text stands for, or undefined if it is not written like a code. */
export function parseCode(text: string): string | undefined {
  const written = text.trim();
  if (/^C\d{7}$/i.test(written)) return `UMLS:${written.toUpperCase()}`;
  if (/^D\d{6}(\d{3})?$/i.test(written)) return `MESH:${written.toUpperCase()}`;
  if (/^DB\d{5}$/i.test(written)) return `DRUGBANK:${written.toUpperCase()}`;
  const [, system, code] = /^([a-z][\w-]*(?: CT)?) ?: ?([\w.+:-]+)$/i.exec(written) ?? [];
  if (!system) return undefined;
  const prefix = prefixFor(system);
  if (prefix === "STARTER" || prefix === "LOCAL") return `${prefix}:${code.toLowerCase()}`;
  return idFor(prefix, prefix === "UMLS" || prefix === "MESH" ? code.toUpperCase() : code);
}

const NEXT_PERMUTATION = [1, 5, 7, 6, 2, 8, 3, 0, 9, 4];

/** Multiplication in the dihedral group of order 10. */
function multiply(a: number, b: number): number {
  const turns = a < 5 ? (a + b) % 5 : (a - b + 10) % 5;
  return turns + (a < 5 === b < 5 ? 0 : 5);
}

/** Whether the digits are a SNOMED CT id: six to eighteen of them, the last a Verhoeff check on the others. */
export function hasCheckDigit(id: string): boolean {
  if (!/^\d{6,18}$/.test(id)) return false;
  let check = 0;
  for (const [position, character] of [...id].reverse().entries()) {
    let digit = Number(character);
    for (let turn = 0; turn < position % 8; turn++) digit = NEXT_PERMUTATION[digit];
    check = multiply(check, digit);
  }
  return check === 0;
}

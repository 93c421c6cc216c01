import type { Concept, Group } from "../../ontology/concept.js";
import type { Ontology } from "../../ontology/ontology.js";
import {
  ENTRY_FORM,
  ENTRY_ROW,
  ENTRY_SIZE,
  FORM,
  hasSameKey,
  type Lexicon,
  SPELLING_SHIFT,
} from "../lexicon/lexicon.js";
import { ROLE } from "../lexicon/word-rules.js";

/** A term as a note has it. */
interface Written {
  entry: number;
  text: string;
  /** Its `spellingOf`, or -1 where the words were rearranged. */
  spelling: number;
  /** The roles of a term that is a single token. */
  roles: number;
}

/** What a term may mean as it was written, before its context is read. */
export interface Reading {
  entry: number;
  concepts: readonly Concept[];
  /** The `FORM` bits that all of its entries share. */
  form: number;
  /** Also an everyday word, or may be one. */
  ordinary: boolean;
}

const DRUG_ENDING = /(?:[aeiy]ne?|one?|ole?|[iy]l|ide?|[ai]te|[iu]um|[aeiox]x|ab|ib|ir|am|ase|ose|ia|[^aeiou]a)s?$/i;

function isTooCommon(form: number, roles: number): boolean {
  if (form & FORM.curated) return false;
  return Boolean(roles & ROLE.generic || (roles & ROLE.ordinary && !(form & FORM.abbreviation)));
}

function fits(form: number, isExact: boolean, { text, spelling, roles }: Written): boolean {
  if (spelling < 0) return !(form & FORM.abbreviation);
  if (isTooCommon(form, roles)) return false;
  const isOneWord = /^\p{L}+$/u.test(text);
  if (!(form & FORM.curated)) {
    if (!(form & FORM.abbreviation)) return isExact || text.length > 4 || /[a-z]s$/.test(text);
    if (text.length < 3 || !/[A-Z].*[A-Z\d]/.test(text)) return false;
  }
  // "mCi" is not "MCI", "AuD" not "AUD", and "CTs" not "CTS".
  if (isExact) return !(form & FORM.capitals && /^(?:[a-z][A-Z][a-z]|[A-Z][a-z][A-Z]|[A-Z]{2}[a-z])$/.test(text));
  if (!isOneWord) return true;
  // "UTIs" and "pvcs" are plurals, but "ACS" is not that of "AC", and "aid" is not the singular of "AIDS".
  // Only a long short form has a plural in capitals: "NSAIDS".
  if (form & FORM.abbreviation) return /(?:...|[A-Z])s$|....S$/.test(text);
  if (roles & ROLE.ordinary && /^.{1,2}[^sS]$/.test(text)) return false;
  return !(form & FORM.brand && text.length < 7);
}

function rankOf(form: number, isExact: boolean, { text }: Written): number {
  const source = (form & FORM.derived ? 0 : 8) + (form & FORM.curated ? 4 : 0);
  if (!(form & FORM.curated)) return source + (isExact ? 2 : 0) + (form & FORM.name ? 1 : 0);
  // A curated word has all its senses whether or not it is plural: "platelets" are both counted and transfused.
  return source + (isExact && (form & FORM.abbreviation || text.includes(" ")) ? 1 : 0);
}

/** A release's one-word brands and nicknames for drugs are too many to list, and some are words: "Tandem", "marble". */
function mayBeEveryday(concepts: readonly Concept[], form: number, { text }: Written): boolean {
  if (form & (FORM.curated | FORM.name | FORM.abbreviation) || concepts.some(({ group }) => group !== "drug"))
    return false;
  return /^[a-z]+$/i.test(text) && !DRUG_ENDING.test(text);
}

/** Whether a single word has a reading in any spelling or case. */
export function mayBeRead(
  ontology: Ontology,
  { entries }: Lexicon,
  groups: readonly Group[],
  entry: number,
  roles: number,
): boolean {
  for (let at = entry; at < entries.length && hasSameKey(entries, at, entry); at += ENTRY_SIZE) {
    if (isTooCommon(entries[at + ENTRY_FORM], roles)) continue;
    if (groups.includes(ontology.conceptAt(entries[at + ENTRY_ROW]).group)) return true;
  }
  return false;
}

/** Chooses among the entries of a key: curated before a release's, then the closest in spelling. */
export function readTerm(
  ontology: Ontology,
  { entries }: Lexicon,
  groups: readonly Group[],
  written: Written,
): Reading | undefined {
  const { entry, spelling, roles } = written;
  let best = 0;
  let concepts: Concept[] = [];
  let shared = -1;
  for (let at = entry; at < entries.length && hasSameKey(entries, at, entry); at += ENTRY_SIZE) {
    const form = entries[at + ENTRY_FORM];
    const isExact = form >>> SPELLING_SHIFT === spelling;
    const rank = rankOf(form, isExact, written);
    if (rank < best || !fits(form, isExact, written)) continue;
    const concept = ontology.conceptAt(entries[at + ENTRY_ROW]);
    if (!groups.includes(concept.group)) continue;
    if (rank > best) [best, concepts, shared] = [rank, [], -1];
    if (!concepts.includes(concept)) concepts.push(concept);
    shared &= form;
  }
  if (concepts.length === 0) return undefined;
  // Of two senses where one is a kind of the other, the broader is true either way.
  const isNarrower = (concept: Concept) => ontology.parents(concept).some((parent) => concepts.includes(parent));
  const broadest = concepts.length > 1 ? concepts.filter((concept) => !isNarrower(concept)) : concepts;
  const ordinary = (roles & ROLE.ordinary) !== 0 || mayBeEveryday(concepts, shared, written);
  return { entry, concepts: broadest.length > 0 ? broadest : concepts, form: shared & 0xff, ordinary };
}

import type { Database } from "better-sqlite3";
import { RefusedError } from "../../platform/errors.js";
import { type Group, isProblem } from "../concept.js";
import { isSameName } from "../hashes.js";
import { resolveEntry } from "../sets/resolve-entry.js";
import { type Entry, type EntryTerm, EVERY_CONCEPT } from "./entry.js";
import { MultimapWriter } from "./multimap.js";
import type { NameMatch, Source } from "./source.js";
import { Store } from "./store.js";

/** Collects which entries of different sources are one concept. The lowest row of each, its head, stands for it. */
class Equivalences {
  private readonly classes = new Map<number, number[]>();
  private readonly filings: [row: number, under: number, isFoundByCode: boolean][] = [];

  constructor(private readonly sourceOf: (row: number) => unknown) {}

  /** Declines, returning false, where two entries of one source would become one concept. */
  merge(one: number, other: number): boolean {
    const [ours, theirs] = [this.membersOf(one), this.membersOf(other)];
    if (ours === theirs) return true;
    if (ours.some((row) => theirs.some((their) => this.sourceOf(row) === this.sourceOf(their)))) return false;
    const members = [...ours, ...theirs].sort((a, b) => a - b);
    for (const row of members) this.classes.set(row, members);
    return true;
  }

  /** Gives a starter concept the code of a release's entry without merging them, as where that entry is broader. */
  file(row: number, under: number, { isFoundByCode = true } = {}): void {
    this.filings.push([row, under, isFoundByCode]);
  }

  headOf(row: number): number {
    return this.membersOf(row)[0];
  }

  write(database: Database): void {
    const [heads, members, filedUnder, filed] = Array.from({ length: 4 }, () => new MultimapWriter());
    for (const [row, [head]] of this.classes) {
      if (row === head) continue;
      heads.add(row, head);
      members.add(head, row);
    }
    for (const [row, under, isFoundByCode] of this.filings) {
      const [head, underHead] = [this.headOf(row), this.headOf(under)];
      if (head === underHead) continue;
      filedUnder.add(head, under);
      if (isFoundByCode) filed.add(underHead, head);
    }
    database.transaction(() => {
      heads.write(database, "heads");
      members.write(database, "members");
      filedUnder.write(database, "filed_under");
      filed.write(database, "filed");
    })();
  }

  private membersOf(row: number): number[] {
    return this.classes.get(row) ?? [row];
  }
}

/** Sources disagree on whether a thing is a disorder or a finding, but a lab test is never the drug of the same name. */
function areCompatible(one: Group, other: Group): boolean {
  return one === other || (isProblem({ group: one }) && isProblem({ group: other }));
}

/** The entries of a compatible group that have `text` as a term, other than as an abbreviation. */
function matchesIn(source: Source, text: string, group: Group): NameMatch[] {
  // Releases seldom mark abbreviations, and their "GAS" is not our "gas".
  const isAbbreviation = (term: EntryTerm) =>
    term.kind === "abbreviation" || (/^[A-Z]{1,5}$/.test(term.text) && term.text !== text);
  const matches = source
    .named(text)
    .filter(({ entry, term }) => !isAbbreviation(term) && areCompatible(entry.group, group));
  // "Amphetamine" is one drug and "Amphetamines" its family, so a plural counts only where there is no singular.
  const singular = matches.filter((match) => !isPluralOf(match, text));
  return singular.length > 0 ? singular : matches;
}

/** Whether the entry has `text` only in the plural. */
function isPluralOf({ entry, term }: NameMatch, text: string): boolean {
  const hasSingular = entry.terms.some((other) => other.text.toLowerCase() === text.toLowerCase());
  return !hasSingular && /s$/i.test(term.text) && !/s$/i.test(text);
}

/** Not a brand, nor a narrower term that the source files under the entry. */
function isExact({ term }: NameMatch): boolean {
  return term.kind === "name" || term.kind === "synonym";
}

interface Candidate {
  row: number;
  match: NameMatch;
  /** Lower is stronger. */
  rank: number;
}

/**
 * Merges each starter concept with the release's concept of the same meaning. Where a better match has taken
 * that, or it is broader, the starter's stays apart and only carries its code.
 */
function attachStarter(starter: Source, release: Source, equivalences: Equivalences): void {
  const entries = [...starter.entries()];
  const candidates = entries.flatMap(([row, entry]) => candidatesFor(row, entry, release));
  candidates.sort((a, b) => a.rank - b.rank || b.match.entry.terms.length - a.match.entry.terms.length);
  for (const { row, match } of candidates) {
    if (!isExact(match) || !equivalences.merge(row, match.row)) equivalences.file(row, match.row);
  }
  // MeSH has no concept for most lab tests, and indexes them under the chemical that they measure.
  const matched = new Set(candidates.map(({ row }) => row));
  for (const [row, entry] of release.summary.name === "MeSH" ? entries : []) {
    if (entry.group !== "lab" || matched.has(row)) continue;
    const [chemical] = candidatesFor(row, { ...entry, group: "drug" }, release);
    if (!chemical) continue;
    const isAlsoStarterDrug = equivalences.headOf(chemical.match.row) < starter.end;
    equivalences.file(row, chemical.match.row, { isFoundByCode: !isAlsoStarterDrug });
  }
}

/** By name, or else by synonyms that agree on one concept. */
function candidatesFor(row: number, { name, group, types, terms }: Entry, release: Source): Candidate[] {
  const isOneDrug = group === "drug" && !types.includes("class");
  const matching = (text: string) =>
    matchesIn(release, text, group).filter((match) => !(isOneDrug && isPluralOf(match, text)));
  const byName = matching(name);
  if (byName.length > 0)
    return byName.map((match) => ({ row, match, rank: isSameName(match.entry.name, name) ? 0 : 1 }));
  const bySynonym = terms.flatMap(({ text, kind }) => (kind === "synonym" ? matching(text) : []));
  const preferred = bySynonym.filter(({ term }) => term.kind === "name");
  const best = preferred.length > 0 ? preferred : bySynonym;
  const isUnambiguous = best.every((match) => match.row === best[0].row);
  return isUnambiguous ? best.map((match) => ({ row, match, rank: preferred.length > 0 ? 2 : 3 })) : [];
}

/** Refuses a user's table that gives terms to a concept which the index lacks, as they would silently do nothing. */
function checkReferences(sources: readonly Source[]): void {
  const store = new Store(sources);
  for (const [at, table] of sources.entries()) {
    for (const [row, { id, name, group }] of table.summary.role === "table" ? table.entries() : []) {
      if (group !== "other" || id === EVERY_CONCEPT || store.headOf(row) !== row) continue;
      let reason = `"${name}" stands for several concepts.`;
      try {
        resolveEntry(new Store(sources.slice(0, at)), id.startsWith("LOCAL:") ? name : id);
      } catch (error) {
        if (error instanceof RefusedError) reason = error.message;
      }
      throw new RefusedError(
        `${table.summary.name}: ${reason} To add it as a new concept, give its row a group. Then load the table again; "chartsift ontology remove" takes a loaded one out.`,
      );
    }
  }
}

/**
 * Decides which entries are one concept, and records that in the starter's database. Stronger evidence goes first.
 * `before` is the index as it was last linked.
 */
export function linkSources(sources: readonly Source[], before?: Store): void {
  const [starter] = sources;
  const equivalences = new Equivalences((row) => {
    const source = sources.find(({ end }) => row < end);
    // A user's table may well refer to one concept in two ways.
    return source?.summary.role === "table" ? row : source;
  });
  const releases = sources.filter(({ summary }) => summary.role === "release");
  const bySize = releases.toSorted((a, b) => a.summary.concepts - b.summary.concepts);
  const pairs = bySize.flatMap((small, at) => bySize.slice(at + 1).map((large) => [small, large]));
  for (const [small, large] of pairs) mergeByCode(small, large, equivalences);
  for (const release of releases) attachStarter(starter, release, equivalences);
  for (const [small, large] of pairs) mergeByName(small, large, equivalences);
  for (const [at, table] of sources.entries()) {
    if (table.summary.role === "table") attachTable(table, sources.slice(0, at), equivalences, before);
  }
  equivalences.write(starter.database);
  checkReferences(sources);
}

function mergeByCode(small: Source, large: Source, equivalences: Equivalences): void {
  if (!small.summary.vocabularies.some((prefix) => large.summary.vocabularies.includes(prefix))) return;
  const others: [number, number][] = [];
  for (const [row, { id, codes, name }] of small.entries()) {
    // UMLS gives a MeSH descriptor's code to its narrower concepts too, so one that has the name goes first.
    for (const other of [id, ...codes].flatMap((code) => large.rowsWithCode(code))) {
      if (large.entryAt(other).terms.some(({ text }) => isSameName(text, name))) equivalences.merge(row, other);
      else others.push([row, other]);
    }
  }
  for (const [row, other] of others) equivalences.merge(row, other);
}

function mergeByName(small: Source, large: Source, equivalences: Equivalences): void {
  const bySynonym: [number, number][] = [];
  for (const [row, { name, group }] of small.entries()) {
    const matches = group === "other" ? [] : matchesIn(large, name, group).filter(isExact);
    if (matches.length !== 1) continue;
    if (matches[0].term.kind === "name") equivalences.merge(row, matches[0].row);
    else bySynonym.push([row, matches[0].row]);
  }
  for (const [row, other] of bySynonym) equivalences.merge(row, other);
}

/**
 * A user's table names its concepts as a protocol does: by code, by name, or by a term that only one concept has.
 * If a new starter drops that term, or gives it to a second concept, the row stays with the concept that it had.
 */
function attachTable(table: Source, earlier: readonly Source[], equivalences: Equivalences, before?: Store): void {
  for (const [row, { id, name, group }] of table.entries()) {
    for (const source of earlier) {
      const fits = ({ entry }: NameMatch) => group === "other" || areCompatible(entry.group, group);
      const matches = source.named(name).filter(fits);
      const preferred = matches.filter(({ term }) => term.kind === "name");
      const byCode = source.rowsWithCode(id);
      const rows = byCode.length > 0 ? byCode : (preferred.length > 0 ? preferred : matches).map((match) => match.row);
      if (rows.length === 1) equivalences.merge(row, rows[0]);
      if (rows.length > 0) break;
    }
    const formerId = group === "other" && equivalences.headOf(row) === row && before?.conceptById(id)?.id;
    const [former] = formerId ? earlier.flatMap((source) => source.rowsWithCode(formerId)) : [];
    if (former !== undefined) equivalences.merge(row, former);
  }
}

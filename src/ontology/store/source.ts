import type { Database, Statement } from "better-sqlite3";
import type { Group } from "../concept.js";
import { codeHash, isSameName, nameHash } from "../hashes.js";
import type { Direction, Link } from "../ontology.js";
import { type Entry, type EntryTerm, HIERARCHY_LIMIT, type SourceSummary, unpackTerms } from "./entry.js";
import { Multimap } from "./multimap.js";

export interface NameMatch {
  row: number;
  entry: Entry;
  term: EntryTerm;
}

type StoredConcept = [id: string, name: string, group: Group, types: string, codes: string];

const BATCH = 2048;

const list = (cell: string) => (cell === "" ? [] : cell.split("\t"));

/** One loaded source, read-only. Its rows are numbered from `base`, so that no two sources of an index share one. */
export class Source {
  readonly summary: SourceSummary;
  /** The row after its last. */
  readonly end: number;
  private readonly maps: Record<"names" | "codes" | Direction, Multimap>;
  private readonly selectConcept: Statement;
  private readonly selectTerms: Statement;
  private readonly selectId: Statement;

  constructor(
    readonly database: Database,
    readonly base: number,
  ) {
    this.summary = JSON.parse(database.prepare("SELECT json FROM summary").pluck().get() as string);
    this.end = base + this.summary.concepts;
    this.maps = {
      names: new Multimap(database, "rows_by_name"),
      codes: new Multimap(database, "rows_by_code"),
      children: new Multimap(database, "children"),
      parents: new Multimap(database, "parents"),
    };
    this.selectConcept = database
      .prepare("SELECT id, name, semantic_group, types, codes FROM concept WHERE row = ?")
      .raw();
    this.selectTerms = database.prepare("SELECT terms FROM concept WHERE row = ?").pluck();
    this.selectId = database.prepare("SELECT id FROM concept WHERE row = ?").pluck();
  }

  /** An entry without its terms, which are most of it and which tagging never reads. */
  conceptAt(row: number): Omit<Entry, "terms"> {
    const [id, name, group, types, codes] = this.selectConcept.get(row - this.base) as StoredConcept;
    return { id, name, group, types: list(types), codes: list(codes) };
  }

  termsAt(row: number): EntryTerm[] {
    return unpackTerms(this.selectTerms.get(row - this.base) as string);
  }

  entryAt(row: number): Entry {
    return { ...this.conceptAt(row), terms: this.termsAt(row) };
  }

  *entries(): Generator<[row: number, entry: Entry]> {
    for (let row = this.base; row < this.end; row++) yield [row, this.entryAt(row)];
  }

  idAt(row: number): string {
    return this.selectId.get(row - this.base) as string;
  }

  rowsWithCode(code: string): number[] {
    const rows = this.maps.codes.get(codeHash(code)).map((row) => row + this.base);
    return rows.filter((row) => this.idAt(row) === code || this.conceptAt(row).codes.includes(code));
  }

  named(text: string): NameMatch[] {
    return this.maps.names.get(nameHash(text)).flatMap((local) => {
      const entry = this.entryAt(local + this.base);
      const term = entry.terms.find((term) => term.kind !== "suppressed" && isSameName(term.text, text));
      return term ? [{ row: local + this.base, entry, term }] : [];
    });
  }

  links(row: number, direction: Direction): Link[] {
    return this.maps[direction].get(row - this.base).map((link) => ({
      row: Math.floor(link / HIERARCHY_LIMIT) + this.base,
      hierarchy: this.summary.hierarchies[link % HIERARCHY_LIMIT],
    }));
  }

  /** Undefined unless the id is retired. This reads the whole table, which only a refusal waits for. */
  successors(id: string): string[] | undefined {
    const cells = this.database.prepare("SELECT successors FROM retired WHERE id = ?").pluck().all(id) as string[];
    return cells.length > 0 ? cells.flatMap(list) : undefined;
  }

  /** One column of every row, read in batches so that the caller may run other queries meanwhile. */
  *column(name: "terms" | "semantic_group"): Generator<[row: number, cell: string]> {
    const select = this.database.prepare(`SELECT ${name} FROM concept WHERE row >= ? LIMIT ${BATCH}`).pluck();
    for (let row = this.base; row < this.end; ) {
      for (const cell of select.all(row - this.base) as string[]) yield [row++, cell];
    }
  }

  /** The rows whose terms, between them, hold every word. Names that hold them all come first, then short names. */
  rowsHolding(words: readonly string[], limit: number): number[] {
    const holds = (column: string) => words.map(() => `${column} LIKE ?`).join(" AND ");
    const patterns = words.map((word) => `%${word}%`);
    const rows = this.database
      .prepare(`SELECT row FROM concept WHERE ${holds("terms")} ORDER BY ${holds("name")} DESC, length(name) LIMIT ?`)
      .pluck()
      .all(...patterns, ...patterns, limit) as number[];
    return rows.map((row) => row + this.base);
  }
}

/** Numbers the rows of the sources in the order given. */
export function openSources(databases: readonly Database[]): Source[] {
  const sources: Source[] = [];
  for (const database of databases) sources.push(new Source(database, sources.at(-1)?.end ?? 0));
  return sources;
}

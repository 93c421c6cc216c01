import type { Database, Statement } from "better-sqlite3";
import { RefusedError } from "../../platform/errors.js";
import type { Group } from "../concept.js";
import { codeHash, nameHash } from "../hashes.js";
import type { Hierarchy } from "../ontology.js";
import { prefixOf } from "../parse-code.js";
import { type Entry, HIERARCHY_LIMIT, packTerm, type SourceSummary } from "./entry.js";
import { MultimapWriter } from "./multimap.js";

const CONCEPT_LIMIT = 2 ** 32 / HIERARCHY_LIMIT;

/** The row of a concept that was left out. Links to it are dropped. */
export const ABSENT = -1;

export type NewEntry = Pick<Entry, "id" | "name" | "group" | "terms"> & Partial<Entry>;

/** Fills an empty database with one source. Every loader writes through this. */
export class SourceWriter {
  private readonly names = new MultimapWriter();
  private readonly codes = new MultimapWriter();
  private readonly children = new MultimapWriter();
  private readonly parents = new MultimapWriter();
  private readonly hierarchies: Hierarchy[] = [];
  private readonly vocabularies = new Set<string>();
  private readonly skipped: Record<string, number> = {};
  private readonly warnings: string[] = [];
  private readonly insertConcept: Statement;
  private readonly insertRetired: Statement;
  private readonly counts = { concepts: 0, terms: 0, retired: 0 };
  private untagged = 0;

  constructor(
    private readonly database: Database,
    private readonly groups?: readonly Group[],
  ) {
    database.exec(`
      BEGIN;
      CREATE TABLE concept (
        row INTEGER PRIMARY KEY, id TEXT, name TEXT, semantic_group TEXT, types TEXT, codes TEXT, terms TEXT
      );
      CREATE TABLE retired (id TEXT, successors TEXT);
      CREATE TABLE summary (json TEXT);`);
    this.insertConcept = database.prepare("INSERT INTO concept VALUES (?, ?, ?, ?, ?, ?, ?)");
    this.insertRetired = database.prepare("INSERT INTO retired VALUES (?, ?)");
  }

  /** Returns the concept's row. Its name is tagged only if it is among `terms`, where the first of a spelling wins. */
  add({ id, name, group, types = [], codes = [], terms }: NewEntry): number {
    if (this.groups && !this.groups.includes(group)) {
      this.skip("concepts of other semantic groups");
      return ABSENT;
    }
    const row = this.counts.concepts++;
    if (row === CONCEPT_LIMIT) throw new RefusedError(`One source can hold at most ${CONCEPT_LIMIT} concepts.`);
    if (group === "other") this.untagged++;
    let packed = "";
    const seen = new Set<string>();
    for (const term of terms) {
      if (term.text === "" || seen.has(term.text)) continue;
      seen.add(term.text);
      packed += packTerm(term);
      this.names.add(nameHash(term.text), row);
    }
    this.counts.terms += seen.size;
    this.addCode(id, row);
    for (const code of codes) this.addCode(code, row);
    this.insertConcept.run(row, id, name, group, types.join("\t"), codes.join("\t"), packed);
    return row;
  }

  /** The number by which `link` knows a hierarchy. */
  hierarchy(vocabulary: string, kind: Hierarchy["kind"]): number {
    const known = this.hierarchies.findIndex((other) => other.vocabulary === vocabulary && other.kind === kind);
    if (known >= 0) return known;
    if (this.hierarchies.length === HIERARCHY_LIMIT) {
      throw new RefusedError(
        `One source can hold at most ${HIERARCHY_LIMIT} hierarchies. Choose fewer with \`sources\`.`,
      );
    }
    return this.hierarchies.push({ vocabulary, kind }) - 1;
  }

  link(child: number, parent: number, hierarchy: number): void {
    if (child === ABSENT || parent === ABSENT) this.skip("links to concepts that are not loaded");
    else if (child === parent) this.skip("links from a concept to itself");
    else {
      this.children.add(parent, child * HIERARCHY_LIMIT + hierarchy);
      this.parents.add(child, parent * HIERARCHY_LIMIT + hierarchy);
    }
  }

  retire(id: string, successors: readonly string[]): void {
    this.counts.retired++;
    this.insertRetired.run(id, successors.join("\t"));
  }

  skip(reason: string, count = 1): void {
    if (count > 0) this.skipped[reason] = (this.skipped[reason] ?? 0) + count;
  }

  warn(warning: string): void {
    this.warnings.push(warning);
  }

  finish(identity: Pick<SourceSummary, "name" | "role" | "version" | "whole">): SourceSummary {
    const { database, hierarchies, skipped, warnings } = this;
    this.names.write(database, "rows_by_name");
    this.codes.write(database, "rows_by_code");
    this.parents.write(database, "parents");
    const links = this.children.write(database, "children");
    if (this.untagged > this.counts.concepts / 2 && identity.role === "release") {
      this.warn(
        'Most concepts are in the group "other", which is not tagged. If they have no type, give `defaultGroup`.',
      );
    }
    const vocabularies = [...this.vocabularies].sort();
    const summary = { ...identity, ...this.counts, links, vocabularies, hierarchies, skipped, warnings };
    database.prepare("INSERT INTO summary VALUES (?)").run(JSON.stringify(summary));
    database.exec("COMMIT");
    return summary;
  }

  private addCode(code: string, row: number): void {
    this.codes.add(codeHash(code), row);
    this.vocabularies.add(prefixOf(code));
  }
}

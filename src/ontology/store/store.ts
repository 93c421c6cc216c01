import { append } from "../../platform/collections.js";
import { type Concept, type Group, starterId } from "../concept.js";
import { isSameName, nameKey } from "../hashes.js";
import type {
  ConceptGraph,
  ConceptSet,
  ConceptSetDefinition,
  Direction,
  Hierarchy,
  Link,
  Ontology,
  Term,
} from "../ontology.js";
import { parseCode } from "../parse-code.js";
import { buildConceptSet } from "../sets/build-concept-set.js";
import { type EntryTerm, EVERY_CONCEPT, unpackTerms } from "./entry.js";
import { Multimap } from "./multimap.js";
import type { Source } from "./source.js";

function readSuppressions(store: Store): (text: string, row: number) => boolean {
  const suppressions = new Map<number, (number | undefined)[]>();
  for (const source of store.sources.filter(({ summary }) => summary.role === "table")) {
    for (const [member, { id, terms }] of source.entries()) {
      const row = id === EVERY_CONCEPT ? undefined : store.headOf(member);
      for (const { text, kind } of terms) if (kind === "suppressed") append(suppressions, nameKey(text), row);
    }
  }
  if (suppressions.size === 0) return () => false;
  return (text, row) => suppressions.get(nameKey(text))?.some((only) => only === undefined || only === row) ?? false;
}

/** The ontology over linked sources, the starter first. Every row that it gives out is a merged concept's head. */
export class Store implements Ontology, ConceptGraph {
  private readonly concepts = new Map<number, Concept>();
  private readonly rows = new WeakMap<Concept, number | null>();
  private readonly heads: Multimap;
  private readonly members: Multimap;
  private readonly filedUnder: Multimap;
  private readonly filed: Multimap;

  constructor(readonly sources: readonly Source[]) {
    const { database } = sources[0];
    this.heads = new Multimap(database, "heads");
    this.members = new Multimap(database, "members");
    this.filedUnder = new Multimap(database, "filed_under");
    this.filed = new Multimap(database, "filed");
  }

  get sourceNames(): string[] {
    return this.sources.slice(1).map(({ summary }) => summary.name);
  }

  get hierarchies(): Hierarchy[] {
    return this.sources.flatMap(({ summary }) => summary.hierarchies);
  }

  conceptAt(row: number): Concept {
    let concept = this.concepts.get(row);
    if (!concept) {
      const head = this.headOf(row);
      concept = head === row ? this.readConcept(row) : this.conceptAt(head);
      this.concepts.set(row, concept);
      this.rows.set(concept, head);
    }
    return concept;
  }

  conceptById(id: string): Concept | undefined {
    const [row] = this.rowsWithCode(id);
    return row === undefined ? undefined : this.conceptAt(row);
  }

  parents(concept: Concept): Concept[] {
    const row = this.rowOf(concept);
    if (row === undefined) return [];
    const kinds = this.isStarter(row) ? ["curated"] : ["curated", "is-a", "drug"];
    const links = this.links(row, "parents").filter(({ hierarchy }) => kinds.includes(hierarchy.kind));
    return [...new Set(links.map((link) => this.conceptAt(link.row)))];
  }

  conceptSet(definition: ConceptSetDefinition, folder = "."): ConceptSet {
    return buildConceptSet(this, definition, folder);
  }

  /** Every term that may be tagged, the starter's first. */
  *terms(): Generator<Term> {
    const isSuppressed = readSuppressions(this);
    for (const source of this.sources) {
      const curated = source.summary.role !== "release";
      for (const [member, packed] of source.column("terms")) {
        const row = this.headOf(member);
        for (const { text, kind } of unpackTerms(packed)) {
          if (kind === "suppressed" || isSuppressed(text, row)) continue;
          yield { text, row, kind: kind === "narrower" ? "synonym" : kind, curated };
        }
      }
    }
  }

  /** Every concept of the groups with its row, in row order. None is cached, so millions can be streamed. */
  *conceptsIn(groups: readonly Group[]): Generator<{ row: number; concept: Concept }> {
    for (const source of this.sources) {
      for (const [row, group] of source.column("semantic_group")) {
        if (groups.includes(group as Group) && this.headOf(row) === row) yield { row, concept: this.readConcept(row) };
      }
    }
  }

  rowOf(concept: Concept): number | undefined {
    let row = this.rows.get(concept);
    // A protocol's own concepts are in no source, and are asked about for every patient.
    if (row === undefined) {
      row = this.rowsWithCode(concept.id)[0] ?? null;
      this.rows.set(concept, row);
    }
    return row ?? undefined;
  }

  /** An entry whose own id it is hides those that only list the code. */
  rowsWithCode(written: string): number[] {
    const code = parseCode(written) ?? written;
    const rows = this.sources.flatMap((source) => source.rowsWithCode(code));
    const owners = rows.filter((row) => this.sourceOf(row).idAt(row) === code);
    return [...new Set((owners.length > 0 ? owners : rows).map((row) => this.headOf(row)))];
  }

  rowsNamed(name: string): number[] {
    const exact = this.rowsWithCode(starterId(name));
    if (exact.length > 0 && isSameName(this.conceptAt(exact[0]).name, name)) return exact;
    const isRelease = ({ summary }: Source) => summary.role === "release";
    for (const sources of [this.sources.filter((source) => !isRelease(source)), this.sources.filter(isRelease)]) {
      const matches = sources.flatMap((source) => source.named(name));
      const preferred = matches.filter(({ entry }) => isSameName(entry.name, name));
      const rows = new Set((preferred.length > 0 ? preferred : matches).map(({ row }) => this.headOf(row)));
      if (rows.size > 0) return [...rows];
    }
    return [];
  }

  holdsWhole(prefix: string): boolean {
    return this.sources.some(({ summary }) => (summary.whole ?? summary.vocabularies).includes(prefix));
  }

  successorsOf(code: string): number[] | undefined {
    const retirements = this.sources.map((source) => source.successors(code)).filter((ids) => ids !== undefined);
    return retirements.length > 0 ? retirements.flat().flatMap((id) => this.rowsWithCode(id)) : undefined;
  }

  idAt(row: number): string {
    const owner = this.membersOf(row).find((member) => this.sourceOf(member).summary.role === "release") ?? row;
    return this.sourceOf(owner).idAt(owner);
  }

  termsAt(row: number): EntryTerm[] {
    return this.membersOf(row).flatMap((member) => this.sourceOf(member).termsAt(member));
  }

  /** Whether a term that was stored with this id is still one of that concept's. */
  hasTerm(id: string, term: string): boolean {
    return this.rowsWithCode(id).some((row) => this.termsAt(row).some(({ text }) => text === term));
  }

  namesAt(row: number): string[] {
    const terms = this.isStarter(row) ? this.sources[0].termsAt(row) : this.termsAt(row);
    return terms.filter(({ kind }) => kind !== "abbreviation").map(({ text }) => text);
  }

  carriersOf(row: number): readonly number[] {
    return this.filed.get(row);
  }

  links(row: number, direction: Direction): Link[] {
    const links = this.sourceOf(row).links(row, direction);
    for (const member of this.members.get(row)) {
      for (const link of this.sourceOf(member).links(member, direction)) links.push(link);
    }
    for (const link of links) link.row = this.headOf(link.row);
    return links;
  }

  isStarter(row: number): boolean {
    return row < this.sources[0].end;
  }

  headOf(row: number): number {
    return this.heads.get(row)[0] ?? row;
  }

  close(): void {
    for (const { database } of this.sources) database.close();
  }

  private membersOf(row: number): number[] {
    return [row, ...this.members.get(row)];
  }

  private sourceOf(row: number): Source {
    for (const source of this.sources) if (row < source.end) return source;
    throw new RangeError(`The index has no row ${row}.`);
  }

  private readConcept(row: number): Concept {
    const members = this.membersOf(row);
    const entries = members.map((member) => this.sourceOf(member).conceptAt(member));
    const { name, group } = entries[0];
    const { id } = entries.find((_, at) => this.sourceOf(members[at]).summary.role === "release") ?? entries[0];
    const carried = this.filedUnder.get(row).map((under) => this.sourceOf(under).conceptAt(under));
    const codes = [...entries, ...carried].flatMap((entry) => [entry.id, ...entry.codes]);
    return {
      id,
      codes: [...new Set([id, ...codes.filter((code) => !code.startsWith("LOCAL:"))])],
      name,
      group,
      types: [...new Set(entries.flatMap(({ types }) => types))],
    };
  }
}

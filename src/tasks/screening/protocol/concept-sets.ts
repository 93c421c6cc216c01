import { OWN_PHRASE } from "../../../mapper/mention.js";
import type { Concept } from "../../../ontology/concept.js";
import { createLineage } from "../../../ontology/hierarchy.js";
import type { ConceptSet, Ontology } from "../../../ontology/ontology.js";
import { RefusedError } from "../../../platform/errors.js";
import { createExpander } from "../../../platform/expand-choices.js";
import type { Path, YamlSource } from "../../../platform/yaml/yaml-source.js";
import { PhraseTable } from "../../../text/phrase-table.js";
import type { NamedSet, Neighbour } from "./protocol.js";
import { SET } from "./schema.js";

const NO_CONCEPTS: ConceptSet = { has: () => false, roots: [], ids: () => [], concepts: () => [] };

/** For `allergy: any drug`. Only "no known drug allergies" denies it. */
export const ANY_DRUG: NamedSet = {
  ...NO_CONCEPTS,
  name: "any drug",
  has: ({ group, types }) => group === "drug" && !types.includes("substance"),
  isBroader: () => false,
  isNarrower: () => false,
  isDeniedBy: () => false,
};

/** Further up than this, a concept ("surgery", "disease") says nothing about the root. */
const BROADER_LEVELS = 2;
/** Classes of drug are nested deeper, and stay exact: "no blood thinners" is four levels above warfarin. */
const BROADER_DRUG_LEVELS = 4;

function nameSet(name: string, members: ConceptSet, own: Concept | undefined, ontology: Ontology): NamedSet {
  const roots = members.roots.length > 0 || !own ? members.roots : [own];
  const isOfDrugs = roots.every(({ group }) => group === "drug");
  const lineageOf = createLineage(ontology, isOfDrugs ? BROADER_DRUG_LEVELS : BROADER_LEVELS);
  const broader = roots.map((root) => new Set(root === own ? [] : lineageOf(root).slice(1)));
  return {
    name,
    roots,
    has: (concept) => concept === own || members.has(concept),
    ids: () => members.ids(),
    concepts: () => members.concepts(),
    isBroader: (concept) => broader.some((concepts) => concepts.has(concept)),
    isNarrower: (concept, than) => lineageOf(concept).includes(than, 1),
    isDeniedBy: (denied) =>
      roots.every((root, position) => denied.some((concept) => concept === root || broader[position].has(concept))),
  };
}

/** The concept sets of one protocol: those that it names, and those that its rules spell out in place. */
export class ConceptSets {
  readonly byName = new Map<string, NamedSet>();
  /** The protocol's own `terms`, which are tagged in every note. */
  terms: PhraseTable<Concept> | undefined;
  private readonly phrasesOf = new Map<NamedSet, { own: Concept; phrases: string[] }>();
  private readonly expand = createExpander();
  private readonly tagged = new Set<NamedSet>();

  constructor(
    private readonly source: YamlSource,
    readonly ontology: Ontology,
    private readonly folder: string,
  ) {}

  define(written: unknown, path: Path, givenName?: string): NamedSet {
    const { include, terms, group, ...options } = this.source.check(SET, written, path);
    let name =
      givenName ?? [...include, ...terms].join(" or ") + (options.except ? ` except ${options.except.join(", ")}` : "");
    while (this.byName.has(name)) name += "'";
    try {
      const members =
        include.length > 0 ? this.ontology.conceptSet({ concepts: include, ...options }, this.folder) : NO_CONCEPTS;
      const id = `PROTOCOL:${name}`;
      const own = terms.length > 0 ? { id, codes: [id], name, group, types: OWN_PHRASE } : undefined;
      const set = nameSet(name, members, own, this.ontology);
      this.byName.set(name, set);
      if (own) this.phrasesOf.set(set, { own, phrases: terms.flatMap(this.expand) });
      return set;
    } catch (error) {
      if (error instanceof RefusedError) this.source.refuse(path, error.message);
      throw error;
    }
  }

  private find(written: unknown, path: Path): NamedSet {
    return (typeof written === "string" && this.byName.get(written)) || this.define(written, path);
  }

  private addPhrases(set: NamedSet, table?: PhraseTable<Concept>): PhraseTable<Concept> | undefined {
    const defined = this.phrasesOf.get(set);
    if (!defined) return table;
    const filled = table ?? new PhraseTable<Concept>();
    for (const phrase of defined.phrases) filled.add(phrase, defined.own);
    return filled;
  }

  /** A set by its name in the protocol, or else the one that is written out here. */
  resolve(written: unknown, path: Path): NamedSet {
    const set = this.find(written, path);
    if (!this.tagged.has(set)) this.terms = this.addPhrases(set, this.terms);
    this.tagged.add(set);
    return set;
  }

  /** A set for `near` or `notNear`. Its `terms` are often everyday words, so they are sought only beside a mention. */
  neighbour(written: unknown, path: Path): Neighbour {
    const set = this.find(written, path);
    return { set, phrases: this.addPhrases(set) };
  }
}

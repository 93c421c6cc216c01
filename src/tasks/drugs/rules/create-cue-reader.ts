import type { TaggedNote } from "../../../mapper/mention.js";
import type { Ontology } from "../../../ontology/ontology.js";
import { createCueLexer } from "./create-cue-lexer.js";
import { createExpectations } from "./create-expectations.js";
import { isClass, MEDICATION_LISTS, type Piece, type Signatures } from "./create-signature-finder.js";
import type { SignatureLink } from "./create-signature-linker.js";
import type { Grammar } from "./load-grammar.js";
import { type CueValue, matchCue } from "./match-cue.js";

export interface CueLink {
  type: "Reason" | "ADE";
  drug: Piece;
  value: CueValue;
}

/** What the rows have made of one problem so far. */
interface Verdicts {
  drugs: Piece[];
  /** The names of the rows that matched it. */
  names: Set<string>;
}

/** Finds reasons and harms. cues.tsv explains the names and scopes of its rows. */
export function createCueReader(grammar: Grammar, ontology: Ontology) {
  const lexForCues = createCueLexer(grammar);
  const expects = createExpectations(grammar, ontology);
  const rules = grammar.cues.rules.map((rule) => ({ ...rule, pattern: new RegExp(rule.source, "dg") }));
  const inProse = rules.filter(({ scope }) => scope !== "chart");
  const inChart = rules.filter(({ scope }) => scope !== "prose" && scope !== "loose");

  /** In "penicillin and Vicodin for pain", the reason is only for the drug that is known to treat it. */
  const sharing = (drugs: Piece[], { concept }: CueValue): Piece[] => {
    const treats = (drug?: Piece) => expects("Reason", drug?.mention?.concept, concept);
    return drugs.length > 1 && treats(drugs.at(-1)) ? drugs.filter((drug) => treats(drug) || !drug.mention) : drugs;
  };

  return (tagged: TaggedNote, signatures: Signatures, signatureLinks: SignatureLink[]): CueLink[] => {
    const text = lexForCues(tagged, signatures, signatureLinks);
    const links: CueLink[] = [];
    const explained = { Reason: new Set<Piece>(), ADE: new Set<Piece>() };
    const verdictsAt = new Map<number, Verdicts>();

    const isOpen = ({ firstToken, isAbsent, isHypothetical }: CueValue, name: string): boolean => {
      if (isAbsent || verdictsAt.get(firstToken)?.names.has("None")) return false;
      return name !== "ADE" || !isHypothetical || signatures.isProse;
    };
    const decide = (name: string, value: CueValue, drugs: Piece[]): void => {
      const verdicts = verdictsAt.get(value.firstToken) ?? { drugs: [], names: new Set() };
      verdictsAt.set(value.firstToken, verdicts);
      verdicts.names.add(name);
      if (name !== "ADE" && name !== "Reason") return;
      for (const drug of name === "Reason" ? sharing(drugs, value) : drugs) {
        if (verdicts.drugs.includes(drug)) continue;
        verdicts.drugs.push(drug);
        explained[name].add(drug);
        links.push({ type: name, drug, value });
      }
    };
    const isExpected = (type: CueLink["type"], drug: Piece, value: CueValue): boolean => {
      const concept = drug.mention?.concept;
      const verdicts = verdictsAt.get(value.firstToken);
      if (type === "ADE" && verdicts?.names.has("Reason")) return false;
      return (
        expects(type, concept, value.concept) && !verdicts?.drugs.some((other) => other.mention?.concept === concept)
      );
    };

    for (const { name, scope, pattern } of signatures.isProse ? inProse : inChart) {
      for (const { problems, words, drugs, sentence } of matchCue(pattern, text)) {
        const { section } = tagged.sentences[sentence];
        if (section === "allergies" ? name === "Reason" : scope === "allergies") continue;
        const open = problems.filter((problem) => isOpen(problem, name));
        if (scope === "expected" && (name === "Reason" || name === "ADE")) {
          const [drug] = drugs;
          if (
            explained.ADE.has(drug) ||
            explained[name].has(drug) ||
            drug.mention?.negated ||
            MEDICATION_LISTS.has(section)
          )
            continue;
          const value = open.findLast((problem) => isExpected(name, drug, problem));
          if (value) decide(name, value, drugs);
        } else if (scope === "loose") {
          const named = drugs.every(isClass) ? drugs : drugs.filter((drug) => !isClass(drug));
          for (const value of open) if (!verdictsAt.has(value.firstToken)) decide(name, value, named);
        } else for (const value of problems.length > 0 ? open : [words]) decide(name, value, drugs);
      }
    }
    return links;
  };
}

import { type Mention, mayMean, type TaggedNote } from "../../../mapper/mention.js";
import { type Concept, isProblem, starterId } from "../../../ontology/concept.js";
import { createLineage } from "../../../ontology/hierarchy.js";
import type { Ontology } from "../../../ontology/ontology.js";
import { cached } from "../../../platform/collections.js";
import { splitCell } from "../../../platform/tables/read-data-table.js";
import { createRowMatcher } from "../../../text/patterns.js";
import type { TokenSpan } from "../../../text/span.js";
import { type Grammar, wordAt } from "./load-grammar.js";
import { isClass, MEDICATION_LISTS, type Piece, type SignatureLink, type Signatures } from "./signatures.js";
import { type Lexemes, type LexOptions, type Mask, spanOf, spellSentences } from "./spell-sentences.js";

/** Something that a drug may be given for, or may cause. */
interface Problem extends TokenSpan, Mask {
  concept: Concept | null | undefined;
  /** Denied, or someone else's. */
  isAbsent: boolean;
  isHypothetical: boolean;
}

/** A term that is only one of these words names no problem by itself: "side effects", "disease", "allergy". */
const GENERIC = ["harm", "generic", "common", "shift", "modifier"];

const byFirstToken = (a: Mask, b: Mask): number => a.firstToken - b.firstToken;

function createProblemFinder({ words, problems }: Grammar) {
  const matchRows = createRowMatcher(problems.rules);

  return (tagged: TaggedNote, { masks, includes }: Omit<LexOptions, "words">): Problem[] => {
    const { tokens, mentions } = tagged;
    const maskOf = (mention: Mention): Mask[] => {
      const { concept, measurements, firstToken, lastToken } = mention;
      if (concept?.group === "lab") {
        const isAbnormal = measurements?.some(({ flag }) => flag === "high" || flag === "low");
        return [{ firstToken, lastToken, kind: isAbnormal ? "abnormal" : "lab" }];
      }
      if (!mayMean(mention, isProblem)) return [];
      const listed = words.phrases.longestAt(tokens, firstToken, lastToken + 1);
      const isGeneric = listed?.lastToken === lastToken && GENERIC.some((name) => name in listed.values[0].meanings);
      return isGeneric ? [] : [{ firstToken, lastToken, kind: "condition" }];
    };
    const near = mentions.filter(
      ({ sentence, concept }) => includes?.(sentence) && concept?.group !== "drug" && concept?.group !== "anatomy",
    );
    const lexemes = spellSentences(tagged, {
      words,
      masks: [...masks, ...near.flatMap(maskOf)].sort(byFirstToken),
      includes,
    });
    let next = 0;
    return matchRows(lexemes.symbols).map(({ from, to }) => {
      const { start, end, firstToken, lastToken } = spanOf(lexemes, from, to);
      while (next < near.length && near[next].lastToken < firstToken) next++;
      const mention = near[next]?.firstToken <= lastToken ? near[next] : undefined;
      let kind: Mask["kind"] = "problem";
      for (let at = firstToken; at <= lastToken; at++) {
        if ("harmful" in wordAt(words, tokens, at, at + 1).word.meanings) kind = "harmful";
      }
      const isAbsent = mention !== undefined && (mention.negated || mention.subject === "family");
      const isHypothetical = mention?.hypothetical ?? false;
      return { start, end, firstToken, lastToken, kind, concept: mention?.concept, isAbsent, isHypothetical };
    });
  };
}

interface CueText {
  lexemes: Lexemes;
  /** By first token. */
  drugs: Map<number, Piece>;
  problems: Map<number, Problem>;
}

/** Gives the sentences that name a drug, and the two before each, with every drug, value and problem as one word. */
function createCueLexer(grammar: Grammar) {
  const { words } = grammar;
  const findProblems = createProblemFinder(grammar);
  const prn = new RegExp(`[${words.symbolsOf("prn")}]`);
  return (tagged: TaggedNote, { pieces, lexemes: plain }: Signatures, links: SignatureLink[]): CueText => {
    const drugs = pieces.filter(({ name }) => name === "Drug");
    const maskOf = ({ name, from, to, firstToken, lastToken }: Piece): Mask => {
      const kind = name === "Drug" ? "drug" : prn.test(plain.symbols.slice(from, to)) ? "prn" : "signature";
      return { firstToken, lastToken, kind };
    };
    const masks = [...drugs, ...links.map(({ value }) => value)].map(maskOf).sort(byFirstToken);
    const continuing = new Set(
      links.flatMap(({ value, drug }) => (value.sentence > drug.sentence ? value.sentence : [])),
    );
    const included = new Set([
      ...continuing,
      ...drugs.flatMap(({ sentence }) => [sentence - 2, sentence - 1, sentence]),
    ]);
    const includes = (sentence: number) => included.has(sentence);
    const problems = findProblems(tagged, { masks, includes });
    return {
      lexemes: spellSentences(tagged, {
        words,
        masks: [...masks, ...problems].sort(byFirstToken),
        includes,
        continues: (sentence) => continuing.has(sentence),
      }),
      drugs: new Map(drugs.map((drug) => [drug.firstToken, drug])),
      problems: new Map(problems.map((problem) => [problem.firstToken, problem])),
    };
  };
}

type CueValue = TokenSpan & Partial<Problem>;

interface CueMatch {
  /** The problems among the words in the role `value`. */
  problems: Problem[];
  /** All those words, which stand for a problem that nothing else recognised. */
  words: TokenSpan;
  drugs: Piece[];
  sentence: number;
}

/** Every match of one cue's pattern, which needs the flags d and g. */
function* matchCue(pattern: RegExp, { lexemes, drugs, problems }: CueText): Generator<CueMatch> {
  const within = <Item>(items: Map<number, Item>, [from, to]: [number, number] = [0, 0]): Item[] => {
    const found: Item[] = [];
    for (let at = from; at < to; at++) {
      const item = items.get(lexemes.pieces[at].firstToken);
      if (item && item !== found.at(-1)) found.push(item);
    }
    return found;
  };
  for (let match = pattern.exec(lexemes.symbols); match; match = pattern.exec(lexemes.symbols)) {
    const { value, drug } = match.indices?.groups ?? {};
    // What follows the first role may open another match: "rash from Keflex and nausea from codeine".
    pattern.lastIndex = Math.max(match.index + 1, Math.min(value[1], drug?.[1] ?? value[1]));
    yield {
      problems: within(problems, value),
      words: spanOf(lexemes, ...value),
      drugs: within(drugs, drug),
      sentence: lexemes.pieces[(drug ?? value)[0]].sentence,
    };
  }
}

type Known = Concept | null | undefined;

/** Whether a drug is commonly given for a problem (Reason), or commonly causes it (ADE). */
type Expects = (type: "Reason" | "ADE", drug: Known, problem: Known) => boolean;

function createExpectations({ effects }: Grammar, ontology: Ontology): Expects {
  // A concept stands in a table row if it, or an ancestor, is named there. Rows are the bits of a number.
  const lineageOf = createLineage(ontology);
  const rowsOf = (column: "drugs" | "treats" | "causes") => {
    const named = new Map<string, bigint>();
    for (const [row, cells] of effects.entries()) {
      for (const id of splitCell(cells[column]).map(starterId))
        named.set(id, (named.get(id) ?? 0n) | (1n << BigInt(row)));
    }
    const known = new Map<Concept, bigint>();
    const codesOf = (concept: Concept) => lineageOf(concept).flatMap(({ codes }) => codes);
    return (concept: Concept) =>
      cached(known, concept, () => codesOf(concept).reduce((rows, code) => rows | (named.get(code) ?? 0n), 0n));
  };
  const drugRows = rowsOf("drugs");
  const problemRows = { Reason: rowsOf("treats"), ADE: rowsOf("causes") };
  return (type, drug, problem) => !!drug && !!problem && (drugRows(drug) & problemRows[type](problem)) !== 0n;
}

interface CueLink {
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
      const verdicts = cached(verdictsAt, value.firstToken, (): Verdicts => ({ drugs: [], names: new Set() }));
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
          const isExplained = explained.ADE.has(drug) || explained[name].has(drug);
          if (isExplained || drug.mention?.negated || MEDICATION_LISTS.has(section)) continue;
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

import type { TaggedNote } from "../../../mapper/mention.js";
import { byFirstToken, createProblemFinder, type Problem } from "./create-problem-finder.js";
import type { Piece, Signatures } from "./create-signature-finder.js";
import type { SignatureLink } from "./create-signature-linker.js";
import { type Lexemes, lex, type Mask } from "./lex.js";
import type { Grammar } from "./load-grammar.js";

export interface CueText {
  lexemes: Lexemes;
  /** By first token. */
  drugs: Map<number, Piece>;
  problems: Map<number, Problem>;
}

/** Gives the sentences that name a drug, and the two before each, with every drug, value and problem as one word. */
export function createCueLexer(grammar: Grammar) {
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
    const continuing = new Set<number>();
    for (const { value, drug } of links) if (value.sentence > drug.sentence) continuing.add(value.sentence);
    const included = new Set(continuing);
    for (const { sentence } of drugs)
      included
        .add(sentence)
        .add(sentence - 1)
        .add(sentence - 2);
    const includes = (sentence: number) => included.has(sentence);
    const problems = findProblems(tagged, { masks, includes });
    return {
      lexemes: lex(tagged.tokens, tagged.sentences, {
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

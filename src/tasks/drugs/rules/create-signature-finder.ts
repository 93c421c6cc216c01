import { ROLE, WORD_ROLES } from "../../../mapper/lexicon/word-rules.js";
import type { Mention, TaggedNote } from "../../../mapper/mention.js";
import type { SectionKind } from "../../../text/sentence.js";
import type { TokenSpan } from "../../../text/span.js";
import { CAPITALISED, tokenText, UPPER_CASE } from "../../../text/tokenize.js";
import { createRowMatcher, type RowMatch } from "./create-row-matcher.js";
import { drugMentions } from "./drug-mentions.js";
import { type Lexemes, lex, spanOf } from "./lex.js";
import type { Grammar } from "./load-grammar.js";

/** A drug's name, or a value of one of the signature types. */
export interface Piece extends RowMatch, TokenSpan {
  sentence: number;
  /** For a drug that the mapper knows. */
  mention: Mention | undefined;
}

export interface Signatures {
  lexemes: Lexemes;
  /** In the note's order. */
  pieces: Piece[];
  /** The text reads as a case report or abstract, and not as a clinical note. */
  isProse: boolean;
}

export const MEDICATION_LISTS = new Set<SectionKind>(["medications", "discharge medications", "stopped medications"]);
/** Structured abstracts have headings too, but only ones like "Objective", "Results" and "Conclusion". */
const ABSTRACT_SECTIONS = new Set<SectionKind>(["none", "other", "examination", "labs", "studies", "assessment"]);

export function isClass({ mention }: Piece): boolean {
  return mention?.concept?.types.includes("class") ?? false;
}

export function createSignatureFinder({ words, signatures }: Grammar): (tagged: TaggedNote) => Signatures {
  const matchInProse = createRowMatcher(signatures.rules);
  const matchInChart = createRowMatcher(signatures.rules.filter(({ scope }) => scope !== "prose"));
  const chartWords = new RegExp(signatures.part("Chart"));
  return (tagged) => {
    const { tokens, sentences, mentions } = tagged;
    const masks = drugMentions(tagged, words);
    const drugAt = new Map(masks.map(({ firstToken, mention }) => [firstToken, mention]));
    const lexemes = lex(tokens, sentences, { words, masks });
    const isProse =
      sentences.every(({ section }) => ABSTRACT_SECTIONS.has(section)) && !chartWords.test(lexemes.symbols);
    const pieces: Piece[] = [];
    let next = 0;
    for (const { name, scope, from, to } of (isProse ? matchInProse : matchInChart)(lexemes.symbols)) {
      if (name === "Skip") continue;
      const { start, end, firstToken, lastToken } = spanOf(lexemes, from, to);
      const sentence = lexemes.sentences[from];
      const mention = drugAt.get(firstToken);
      const piece = { name, scope, from, to, start, end, firstToken, lastToken, sentence, mention };
      while (next < mentions.length && mentions[next].lastToken < firstToken) next++;
      const isGuess = name === "Drug" && scope !== "";
      if (isGuess && !mayBeDrug(piece, mentions[next], tagged)) continue;
      const before = pieces.at(-1);
      const followsDrug = name === "Drug" && before?.name === "Drug" && before.to === from;
      // In "the anticancer drug gemcitabine" the class only introduces the name; "Lantus Quickpen" is one name.
      if (followsDrug && isProse && isClass(before) && !isClass(piece)) pieces[pieces.length - 1] = piece;
      else if (followsDrug && isGuess) Object.assign(before, { to, end, lastToken });
      else pieces.push(piece);
    }
    return { lexemes, pieces, isProse };
  };
}

/** A guess at a drug gives way to an everyday word, and to what the vocabulary calls it. */
function mayBeDrug(piece: Piece, nextMention: Mention | undefined, { tokens, sentences }: TaggedNote): boolean {
  const { scope, firstToken, lastToken, sentence } = piece;
  const { section, bodyToken } = sentences[sentence];
  const isListed = MEDICATION_LISTS.has(section);
  if (scope === "listed" && !isListed) return false;
  if (nextMention && nextMention.firstToken <= lastToken) {
    const group = nextMention.concept?.group;
    // A lab with a dose after it is being given: "potassium 20 mEq daily".
    return (group === "drug" && scope !== "listed") || (group === "lab" && scope === "dosed");
  }
  const roles = WORD_ROLES.get(tokenText(tokens, firstToken).toLowerCase()) ?? 0;
  if ((roles & (ROLE.ordinary | ROLE.generic)) === 0) return true;
  // "Ensure" and "Boost" are names where a list or a capital in mid-sentence says so.
  const isTitled = (tokens.flags[firstToken] & (CAPITALISED | UPPER_CASE)) === CAPITALISED;
  return (scope === "dosed" || scope === "guess") && (isListed || (isTitled && firstToken > bodyToken));
}

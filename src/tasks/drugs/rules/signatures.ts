import { ROLE, WORD_ROLES } from "../../../mapper/lexicon/word-rules.js";
import { type Mention, mayMean, type TaggedNote } from "../../../mapper/mention.js";
import type { Concept } from "../../../ontology/concept.js";
import { firstWhere } from "../../../text/first-where.js";
import { HYPHEN } from "../../../text/marks.js";
import { createRowMatcher, type RowMatch } from "../../../text/patterns.js";
import type { SectionKind } from "../../../text/sentence.js";
import type { TokenSpan } from "../../../text/span.js";
import { CAPITALISED, LINE_START, SPACED, tokenText, UPPER_CASE } from "../../../text/tokenize.js";
import type { Grammar, WordTable } from "./load-grammar.js";
import { type Lexemes, type Mask, spanOf, spellSentences } from "./spell-sentences.js";

/** Alcohol, tobacco and street drugs are in the drug group, but are nobody's medication. */
function isMedication({ group, types }: Concept): boolean {
  return group === "drug" && !types.includes("substance");
}

interface DrugMention extends Mask {
  mention: Mention;
}

/** The mapper's mentions that name a medication, in order, without a route or form that the term takes in. */
function drugMentions({ tokens, mentions }: TaggedNote, words: WordTable): DrugMention[] {
  /** The last token of a word of one of the classes that starts at `first`, or -1. */
  const endOf = (classes: string[], first: number, last: number): number => {
    const phrase = words.phrases.longestAt(tokens, first, last + 1);
    const meanings = phrase?.values[0].meanings;
    return phrase && meanings && !("name" in meanings) && classes.some((name) => name in meanings)
      ? phrase.lastToken
      : -1;
  };
  const found: DrugMention[] = [];
  let outer: Mention | undefined;
  for (const mention of mentions) {
    if (!mention.nested) outer = mention;
    if (!mayMean(mention, isMedication)) continue;
    let { firstToken, lastToken } = mention;
    if (mention.nested) {
      // "Heparin-induced thrombocytopenia" and "digoxin toxicity" name a drug; "insulin resistance" does not.
      const next = lastToken + (tokens.hashes[lastToken + 1] === HYPHEN ? 2 : 1);
      if (outer?.concept?.group === "drug" || endOf(["induced", "harmful"], next, next) < 0) continue;
    }
    // "Calcium supplements" is one drug.
    if (found.at(-1)?.lastToken === firstToken - 1 && endOf(["suffix"], firstToken, lastToken) === lastToken) continue;
    const leadEnd = endOf(["route", "scale"], firstToken, lastToken);
    if (leadEnd >= 0 && leadEnd < lastToken && tokens.flags[leadEnd + 1] & SPACED) firstToken = leadEnd + 1;
    for (let at = lastToken; at >= firstToken && mention.firstToken < mention.lastToken; at--) {
      if (endOf(["route", "form", "injection", "scale"], at, mention.lastToken) >= lastToken) lastToken = at - 1;
    }
    if (firstToken <= lastToken) found.push({ firstToken, lastToken, kind: "drug", mention });
  }
  return found;
}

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
    const { sentences, mentions } = tagged;
    const masks = drugMentions(tagged, words);
    const drugAt = new Map(masks.map(({ firstToken, mention }) => [firstToken, mention]));
    const lexemes = spellSentences(tagged, { words, masks });
    const isProse =
      sentences.every(({ section }) => ABSTRACT_SECTIONS.has(section)) && !chartWords.test(lexemes.symbols);
    const pieces: Piece[] = [];
    let next = 0;
    for (const { name, scope, from, to } of (isProse ? matchInProse : matchInChart)(lexemes.symbols)) {
      if (name === "Skip") continue;
      const { start, end, firstToken, lastToken } = spanOf(lexemes, from, to);
      const { sentence } = lexemes.pieces[from];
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

export interface SignatureLink {
  value: Piece;
  drug: Piece;
}

/** How many words may part a value of the scope "far" from the rest of its drug's signature. */
const FARTHEST = 22;
const MOST_FILLERS = 10;
/** "Two units of IV ...": more values than this before a name are the previous drug's. */
const MOST_LEADING = 4;

/** Gives each signature value to the drug that it stands before ("IV Lasix") or, more often, after. */
export function createSignatureLinker({ words, signatures }: Grammar) {
  const only = (part: string, most: number) => new RegExp(`^(?:${signatures.part(part)}){0,${most}}$`);
  const fillers = only("Filler", MOST_FILLERS);
  const leaders = only("Leading", 4);
  const separators = only("Separator", 2);
  const aside = new RegExp(signatures.part("Aside"), "y");
  const barrier = new RegExp(signatures.part("Barrier"));
  const stop = words.builtIn.stop.symbol;
  const withWord = words.symbolsOf('"with"');
  const of = words.symbolsOf('"of"') ?? "";

  return ({ lexemes, pieces }: Signatures, mentions: readonly Mention[]): SignatureLink[] => {
    const between = (a: Piece, b: Piece) => lexemes.symbols.slice(a.to, b.from);

    const drugLedBy = (at: number): { drug: Piece; isFirm: boolean } | undefined => {
      let isFirm = false;
      for (let next = at + 1; next < pieces.length && next <= at + MOST_LEADING; next++) {
        const gap = between(pieces[next - 1], pieces[next]);
        // "Treated for six weeks with vancomycin".
        if (!leaders.test(gap) && !(gap === withWord && pieces[at].name === "Duration")) return undefined;
        isFirm ||= gap.includes(of);
        if (pieces[next].name !== "Drug") continue;
        const opensLine = !isFirm && lexemes.tokens.flags[pieces[next].firstToken] & LINE_START && next > at + 1;
        return opensLine ? undefined : { drug: pieces[next], isFirm };
      }
      return undefined;
    };

    /** Whether the values that run on from `at` include one that only a drug can have. */
    const opensSignature = (at: number): boolean => {
      for (let next = at; pieces[next] && pieces[next].name !== "Drug" && next < at + 5; next++) {
        if (next > at && !fillers.test(between(pieces[next - 1], pieces[next]))) break;
        if (pieces[next].scope === "far" || (next > at && pieces[next].name !== pieces[at].name)) return true;
      }
      return false;
    };

    const follows = (last: Piece, at: number): boolean => {
      const gap = between(last, pieces[at]);
      if (fillers.test(gap)) return last.sentence === pieces[at].sentence;
      if (gap.length > FARTHEST || barrier.test(gap) || !opensSignature(at)) return false;
      const [own, following, ...beyond] = gap.split(stop);
      if (following === undefined) return !namesTest(mentions, last, pieces[at]);
      // "Continue Keppra. We will increase it to 750 mg b.i.d."
      return beyond.length === 0 && fillers.test(following) && own.length <= MOST_FILLERS;
    };

    const links: SignatureLink[] = [];
    let drug: Piece | undefined;
    let last: Piece | undefined;
    for (const [at, value] of pieces.entries()) {
      if (value.name === "Drug") {
        aside.lastIndex = last?.to ?? 0;
        const isAside = last !== undefined && last === drug && !isClass(last) && aside.test(lexemes.symbols);
        if (!isAside || aside.lastIndex < value.to) drug = value;
        last = value;
        continue;
      }
      const led = drugLedBy(at);
      const runsOn = last !== undefined && separators.test(between(last, value));
      if (led && (led.isFirm || !runsOn)) links.push({ value, drug: led.drug });
      else if (drug && last && follows(last, at)) {
        links.push({ value, drug });
        last = value;
      }
    }
    // "High dose" says little beside an amount.
    const measured = new Set(links.filter(({ value }) => value.name === "Strength").map((link) => link.drug));
    return links.filter((link) => link.value.scope !== "vague" || !measured.has(link.drug));
  };
}

/** A lab or a procedure between two pieces has the better claim on the second: "check glucose q.i.d." */
function namesTest(mentions: readonly Mention[], a: Piece, b: Piece): boolean {
  const first = firstWhere(mentions.length, (at) => mentions[at].start >= a.end);
  for (let at = first; at < mentions.length && mentions[at].start < b.start; at++) {
    const group = mentions[at].concept?.group;
    if (group === "lab" || group === "procedure") return true;
  }
  return false;
}

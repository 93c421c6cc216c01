import type { Mapper } from "../../../../mapper/create-mapper.js";
import { ROLE, WORD_ROLES } from "../../../../mapper/lexicon/word-rules.js";
import type { Measurement, Mention } from "../../../../mapper/mention.js";
import type { Concept } from "../../../../ontology/concept.js";
import { labOf, readLabUnit } from "../../../../ontology/labs.js";
import { parseLevel, type Scale } from "../../../../ontology/scales.js";
import { TIME_UNITS } from "../../../../text/day.js";
import { lex } from "../../../../text/lex.js";
import { loadPhraseTable } from "../../../../text/load-phrase-table.js";
import { readNumber } from "../../../../text/read-number.js";
import { COMPARATOR_PHRASES } from "../../../../text/read-quantity.js";
import type { Span } from "../../../../text/span.js";
import { foldedText, type Tokens, tokenText } from "../../../../text/tokenize.js";
import { anyOf, wordsIn } from "../../protocol/wording.js";
import type { Vocabulary } from "./create-vocabulary.js";
import { joinRules, type Piece, type WrittenRule } from "./piece.js";

/** Levels follow on if no other lies between them: III and IV, or IIIA and IIIB, but not IIIA and IV. */
function followOn(scale: Scale, levels: readonly string[]): boolean {
  const spans = levels.flatMap((level) => parseLevel(scale, level) ?? []);
  return spans.slice(1).every(({ low }, at) => low - spans[at].high <= (Number.isInteger(spans[at].high) ? 1 : 0.11));
}

/** The rule for levels of a scale, which the mapper has read from the words `written`. */
function levelRule(
  { test, scale, written }: { test: Concept; scale: Scale; written: string },
  { levels = [], low, high, exclusive, of }: Measurement,
  { nameOf }: Vocabulary,
): WrittenRule | undefined {
  const rule = (limits: object) => ({ measurement: nameOf(test), of: of && nameOf(of), ...limits });
  const [first, last] = [levels[0], levels.at(-1)];
  if (high === undefined) return rule({ [exclusive ? "above" : "min"]: first });
  if (low === undefined) return rule({ [exclusive ? "below" : "max"]: last });
  const isRange = levels.length === 2 && !/(?:\bor\b|[,/])[^,/]*$/.test(written);
  if (isRange || followOn(scale, levels)) return rule({ min: first, max: last });
  // In "I-II or IV", the levels do not say which two bound a range.
  if (/[IV\d][A-C]? ?(?:[-–]|to) ?[IV\d]/.test(written)) return undefined;
  return joinRules(
    "any",
    levels.map((level) => rule({ min: level, max: level })),
  );
}

interface Reading extends Omit<Piece, keyof Span> {
  lastToken: number;
  /** Pieces that come first and share the span, as in "breast or ovarian cancer". */
  leading?: Omit<Piece, keyof Span>[];
}

const ROLE_OF_GROUP: Record<string, string> = { lab: "test", anatomy: "unknown", organism: "unknown" };
const ROLE_AFTER_NUMBER: Record<string, string> = { min: "ormore", max: "orless" };
const NARROWING = ["limiter", "requiring", "proven", "admitted"];
const SHORT_FORM = /^\p{Lu}[\p{L}\d-]*\p{Lu}[\p{L}\d-]*(?=[)\]])/u;

/** "L4-5" or "T12 vertebra" in a spinal term, or the weeks that stand for a pregnancy. */
const LEVEL_OR_WEEKS = /\b[CTL]\d+-[CTLS]?\d|\s[CTL]\d+\s|^\d.*w(?:ee)?ks?$/;

const ACUTE = wordsIn("acute");

const LEVEL_WORD = new RegExp(String.raw`^(?:${anyOf("level")}|[ivx]*[a-e]?|\P{L}+)$`, "iu");

function readUnit(tokens: Tokens, at: number): Reading | undefined {
  const unit = readLabUnit(tokens, at);
  // After a number in a criterion, "in" is no inch.
  if (!unit || unit.key === "in") return undefined;
  return { role: "unit", amount: { value: 1, unit: unit.key }, lastToken: unit.lastToken };
}

/** Cuts a criterion into pieces that cover every token. What is not understood has the role `unknown`. */
export function createLexer(mapper: Mapper, vocabulary: Vocabulary): (text: string) => Piece[] {
  const phrases = loadPhraseTable("criteria.tsv", ({ role }) => role);
  for (const [phrase, { comparator, place }] of COMPARATOR_PHRASES) {
    const role = place === "before" ? comparator : ROLE_AFTER_NUMBER[comparator];
    if (role) phrases.add(phrase, role);
  }

  function readLevels(tokens: Tokens, mentions: readonly Mention[], at: number): Reading | undefined {
    const [mention, other] = mentions.filter(
      ({ firstToken, measurements }) => firstToken === at && measurements?.[0]?.levels,
    );
    const scale = mention?.concept && labOf(mention.concept)?.scale;
    if (!scale || !mention.concept || other || mention.measurements?.length !== 1) return undefined;
    const [measurement] = mention.measurements;
    const lastToken = tokens.ends.indexOf(measurement.end);
    for (let token = mention.lastToken + 1; token <= lastToken; token++) {
      const phrase = phrases.longestAt(tokens, token);
      if (phrase ? NARROWING.includes(phrase.values[0]) : !LEVEL_WORD.test(tokenText(tokens, token))) return undefined;
      token = phrase?.lastToken ?? token;
    }
    const rule = levelRule(
      { test: mention.concept, scale, written: tokenText(tokens, at, lastToken) },
      measurement,
      vocabulary,
    );
    return rule && { lastToken, role: "level", rule, concepts: [mention.concept] };
  }

  /** The mapper also reads "cancer of the tail of the pancreas" and "anal squamous cell carcinoma" as broader terms. */
  function isNarrowed(tokens: Tokens, mentions: readonly Mention[], mention: Mention): boolean {
    const { concept, firstToken, lastToken, start, end } = mention;
    if (!concept || concept.group === "lab") return false;
    const words = Array.from({ length: lastToken - firstToken + 1 }, (_, at) => foldedText(tokens, firstToken + at));
    const name = concept.name.toLowerCase();
    const narrows = (word: string) => (WORD_ROLES.get(word) ?? 0) & (ROLE.inner | ROLE.part) && !name.includes(word);
    const isKindWithin = (inner: Mention) =>
      inner.nested && inner.concept?.group === concept.group && inner.start >= start && inner.end <= end;
    const text = tokens.text.slice(start, end);
    if (LEVEL_OR_WEEKS.test(text)) return true;
    return (words.some(narrows) || mentions.some(isKindWithin)) && !vocabulary.isTermOf(text, concept);
  }

  function readMentions(tokens: Tokens, all: readonly Mention[], at: number): Reading | undefined {
    const first = all.find(({ firstToken, nested }) => firstToken === at && !nested);
    if (!first) return undefined;
    // An undecided "potassium" is the test if a limit follows.
    const measurable = first.candidates?.filter(labOf);
    if (!first.concept && measurable?.length === 1)
      return { lastToken: first.lastToken, role: "undecided", concepts: measurable };
    // Terms that share words, as in "breast or ovarian cancer", overlap.
    const shared = [first];
    let { lastToken } = first;
    for (const other of all) {
      if (other === first || other.nested || other.firstToken < at || other.firstToken > lastToken) continue;
      // "Alcohol" alone is no part of "alcohol or drug abuse".
      if (other.lastToken < lastToken && other.concept?.group !== first.concept?.group) continue;
      // Nor is "infection" a third thing in "hepatitis B or C infection".
      const { concept } = other;
      const isLastWord = other.firstToken === lastToken && other.firstToken > at;
      if (isLastWord && concept && first.concept && vocabulary.isA(first.concept, concept)) continue;
      shared.push(other);
      lastToken = Math.max(lastToken, other.lastToken);
    }
    const concepts = [...new Set(shared.flatMap(({ concept }) => concept ?? []))];
    const names = concepts.map(({ name }) => name.toLowerCase()).join(" ");
    let joint: string | undefined;
    let isSure = shared.every(({ concept, inexact }) => concept && !inexact);
    for (let token = at; token <= lastToken; token++) {
      const role = phrases.longestAt(tokens, token, lastToken + 1)?.values[0];
      if (role === "or" || role === "and" || role === "slash") joint ??= role;
      if (role === "visit") return undefined;
      // The mapper reads past "left" and the like, which a criterion may turn on.
      if (
        role === "limiter" &&
        first.concept?.group !== "lab" &&
        !names.includes(tokenText(tokens, token).toLowerCase())
      )
        isSure = false;
    }
    if (isSure && shared.length === 1 && isNarrowed(tokens, all, first)) isSure = false;
    const isOneSpan = shared.every((other) => other.start === first.start && other.end === first.end);
    if (!isSure || !(isOneSpan || joint)) return { lastToken, role: "unknown", concepts };
    const pieces = (isOneSpan ? [concepts] : concepts.map((concept) => [concept])).flatMap((concepts, position) => [
      ...(position > 0 && joint ? [{ role: joint }] : []),
      { role: ROLE_OF_GROUP[concepts[0].group] ?? "concept", concepts },
    ]);
    const isAfterNon = first.cues?.some(({ start, attribute }) => attribute === "negated" && start === first.start);
    if (isAfterNon) pieces.unshift({ role: "not" });
    const isAcute = isOneSpan && ACUTE.test(tokenText(tokens, at)) && !ACUTE.test(names);
    return { ...pieces[pieces.length - 1], isAcute, lastToken, leading: pieces.slice(0, -1) };
  }

  /** "(PSQI)" after the name that it shortens. */
  function readShortForm(tokens: Tokens, at: number, [name, open]: Piece[]): Reading | undefined {
    const short = open?.role === "open" && name.concepts && SHORT_FORM.exec(tokens.text.slice(tokens.starts[at]))?.[0];
    if (!short || short[0] !== tokens.text[name.start].toUpperCase()) return undefined;
    return { lastToken: tokens.ends.indexOf(tokens.starts[at] + short.length), role: "filler" };
  }

  return (text) => {
    // Full-width marks become plain ones, which keeps every offset.
    const plain = text.replace(/[\uff01-\uff5e]/g, (mark) => mark.normalize("NFKC"));
    const { tokens, mentions: tagged } = mapper.tag({ id: "criterion", patient: "", text: plain });
    // In a note "over 14 drinks a week" is one result, but here it is a limit.
    const mentions = tagged.filter(
      ({ concept, start, end }) => concept !== vocabulary.alcoholIntake || !/\d/.test(plain.slice(start, end)),
    );
    const readings = lex<Reading>(tokens, { firstToken: 0, lastToken: tokens.count - 1 }, (at, earlier) => {
      const phrase = phrases.longestAt(tokens, at);
      const number = readNumber(tokens, at);
      const time = TIME_UNITS.get(tokens.hashes[at]);
      return [
        earlier.at(-1)?.role === "number" ? readUnit(tokens, at) : undefined,
        time && { role: "time", amount: { value: 1, time }, lastToken: at },
        phrase && { role: phrase.values[0], lastToken: phrase.lastToken },
        number && { role: "number", amount: { value: number.value }, lastToken: number.lastToken },
        readLevels(tokens, mentions, at),
        readMentions(tokens, mentions, at),
        readShortForm(tokens, at, earlier.slice(-2)),
        { role: "unknown", lastToken: at },
      ];
    });
    return readings.flatMap(({ leading = [], start, end, ...last }) =>
      [...leading, last].map(({ role, concepts, isAcute, amount, rule }) => ({
        role,
        start,
        end,
        words: plain.slice(start, end),
        concepts,
        isAcute,
        amount,
        rule,
      })),
    );
  };
}

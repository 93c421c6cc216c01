import { starterId } from "../../ontology/concept.js";
import type { Ontology } from "../../ontology/ontology.js";
import { loadPhraseTable } from "../../text/load-phrase-table.js";
import { COLON, SLASH } from "../../text/marks.js";
import { wordSet } from "../../text/phrase-table.js";
import { readNumber } from "../../text/read-number.js";
import { readQuantity, readRange } from "../../text/read-quantity.js";
import type { Sentence } from "../../text/sentence.js";
import { SPACED, type Tokens } from "../../text/tokenize.js";
import { copyMention, createMention, type Mention, type TaggedNote } from "../mention.js";
import { valueMap, valueTable, valueWords } from "./value-words.js";

/** Standard drinks a week, and the tokens that say so. */
interface Drinking {
  low: number;
  high: number;
  firstToken: number;
  lastToken: number;
}

interface Word {
  role: string;
  value: number;
}

interface FoundWord extends Word {
  firstToken: number;
  lastToken: number;
}

const AND = valueWords("drink sum");
const DAILY = 7;
const OUNCES_IN_DRINK = 0.6;
const FURTHEST_FREQUENCY = 8;
const LONGEST_BOUND = 7;
const SINGLE = valueWords("one drink");
const RANGE_LINKS = valueWords("drink range");
const ARTICLES = valueWords("drink filler");
const VAGUE = valueMap("drink count", (range) => range.split(" to ").map(Number));
const OTHER_DRINKS = valueWords("other drink");
const DENIALS = valueWords("drink denial");
const DENIAL_LINKS = valueWords("drink denial link");
const DEGREES = valueTable("drink degree");
const DEGREE_LINKS = valueWords("drink degree link");
const ARROW_SHAFTS = wordSet("- = – —");
const ARROW_HEADS = wordSet(">");

const words = loadPhraseTable("drinking.tsv", ({ role, value }): Word => ({ role, value: Number(value) }));

const endsArrow = ({ hashes, flags }: Tokens, at: number) =>
  ARROW_HEADS.has(hashes[at]) && ARROW_SHAFTS.has(hashes[at - 1]) && !(flags[at] & SPACED);

/** The "rarely" of "rarely drinks more than 3", where the bound starts at token `at`. */
function denialBefore({ hashes }: Tokens, at: number, first: number): number | undefined {
  let before = at - 1;
  while (before >= first && DENIAL_LINKS.has(hashes[before])) before--;
  return before >= first && DENIALS.has(hashes[before]) ? before : undefined;
}

/** The bound that ends at token `last`: "more than 3", "4 or more". */
function boundBefore(tokens: Tokens, last: number, first: number) {
  const readCount = (at: number) => {
    const count = readRange(tokens, at, last + 1);
    return count && { ...count, least: count.low, most: count.high };
  };
  for (let firstToken = Math.max(first, last - LONGEST_BOUND); firstToken < last; firstToken++) {
    const bound = endsArrow(tokens, firstToken)
      ? undefined
      : readQuantity(tokens, firstToken, last + 1, readCount, "claim");
    if (!bound?.comparator || bound.lastToken !== last) continue;
    // "More than 2-3" is no surer than "more than 2".
    if (bound.high !== Infinity)
      return { low: bound.low === -Infinity ? 0 : bound.least, high: bound.most, firstToken };
    const denial = denialBefore(tokens, firstToken, first);
    return denial === undefined
      ? { low: bound.least, high: Infinity, firstToken }
      : { low: 0, high: bound.most, firstToken: denial };
  }
  return undefined;
}

/** The count written just before token `at`: "2-3", "half a", "a couple of". */
function countBefore(tokens: Tokens, at: number, first: number) {
  const { hashes } = tokens;
  let last = at - 1;
  while (last >= first && ARTICLES.has(hashes[last])) last--;
  if (last < first) return undefined;
  const bound = boundBefore(tokens, last, first);
  if (bound) return bound;
  const vague = VAGUE.get(hashes[last]);
  if (vague) return { low: vague[0], high: vague[1], firstToken: last };
  const high = readNumber(tokens, last)?.value;
  if (high === undefined || high > 100) return undefined;
  const other = last - 2 >= first ? readNumber(tokens, last - 2)?.value : undefined;
  if (other === undefined) return { low: high, high, firstToken: last };
  if (hashes[last - 1] === SLASH) return { low: other / high, high: other / high, firstToken: last - 2 };
  return RANGE_LINKS.has(hashes[last - 1]) && other < high
    ? { low: other, high, firstToken: last - 2 }
    : { low: high, high, firstToken: last };
}

const isFrequency = ({ role }: Word) => role === "times a week" || role === "occasions a week" || role === "weekday";

/** Whether a denial is only of drinking so often or so much: "does not drink alcohol every day", "no daily alcohol". */
function isPartlyDenied(
  tokens: Tokens,
  sentence: Sentence,
  { firstToken, lastToken }: Pick<Drinking, "firstToken" | "lastToken">,
): boolean {
  const limitsAt = (at: number, limit: number) =>
    words.longestAt(tokens, at, limit)?.values.some(isFrequency) || DEGREES.longestAt(tokens, at, limit) !== undefined;
  if (firstToken > sentence.firstToken && limitsAt(firstToken - 1, firstToken)) return true;
  for (let at = lastToken + 1; at <= sentence.lastToken; at++) {
    if (limitsAt(at, sentence.lastToken + 1)) return true;
    if (!DEGREE_LINKS.has(tokens.hashes[at])) break;
  }
  return false;
}

/** Sums the amounts that "and" joins, each at the frequency that follows it: "2 beers on weeknights and 6 on Saturdays". */
function addUp(tokens: Tokens, sentence: Sentence, found: readonly FoundWord[]): Drinking | undefined {
  const { hashes } = tokens;
  const isNamed = found.some(({ role }) => role === "drink" || role === "topic");
  const hasOtherDrink = hashes
    .subarray(sentence.firstToken, sentence.lastToken + 1)
    .some((hash) => OTHER_DRINKS.has(hash));
  // "Her water intake is good, and she drinks 48 ounces a day" is of the water.
  const namesAlcohol = isNamed || (!hasOtherDrink && found.some(({ role }) => role === "verb"));
  let total: Drinking | undefined;
  let pending: Drinking | undefined;
  let size = 0;
  let lastRate = 0;
  for (const word of found) {
    const follows = (earlier: Drinking) => word.firstToken - earlier.lastToken <= FURTHEST_FREQUENCY;
    if (isFrequency(word)) {
      const isElided = !pending && total && AND.has(hashes[total.lastToken + 1]);
      const phrase = word.role === "weekday" ? word.firstToken - 1 : word.firstToken;
      const bare = isElided && total ? countBefore(tokens, phrase, total.lastToken + 1) : undefined;
      if (bare && word.role !== "occasions a week")
        pending = { ...bare, low: bare.low * size, high: bare.high * size, lastToken: word.firstToken };
      if (!pending && total) {
        // "Four a day on weekends" is two days' worth, and "six on Friday and Saturday" twice six.
        const gap = word.firstToken - total.lastToken;
        const narrows = lastRate === DAILY && gap <= 2 && word.role !== "occasions a week";
        if (narrows || (word.role === "weekday" && gap <= 3)) {
          const rate = narrows ? word.value : lastRate + 1;
          const [low, high] = [total.low, total.high].map((drinks) => (drinks * rate) / lastRate);
          total = { ...total, low, high, lastToken: word.lastToken };
          lastRate = rate;
        }
      }
      if (!pending || !follows(pending)) continue;
      lastRate = word.value;
      const occasions =
        word.role === "occasions a week" ? countBefore(tokens, word.firstToken, pending.lastToken + 1) : undefined;
      const weekly = (drinks: number, times = 1, before = 0) =>
        Number((before + drinks * times * word.value).toFixed(1));
      total = {
        low: weekly(pending.low, occasions?.low, total?.low),
        high: weekly(pending.high, occasions?.high, total?.high),
        firstToken: (total ?? pending).firstToken,
        lastToken: word.lastToken,
      };
      pending = undefined;
    } else if (word.role === "drink" || word.role === "measure" || (word.role === "container" && namesAlcohol)) {
      const isSingle = SINGLE.has(hashes[word.firstToken - 1]) || (word.role === "measure" && word.value > 1);
      const count =
        countBefore(tokens, word.firstToken, sentence.firstToken) ??
        (isSingle ? { low: 1, high: 1, firstToken: word.firstToken } : undefined);
      const from =
        Math.min(word.firstToken, (count?.firstToken ?? word.firstToken) - (word.role === "drink" ? 0 : 2)) - 2;
      const nearby = hashes.subarray(
        Math.max(from, sentence.firstToken),
        Math.min(word.lastToken + 6, sentence.lastToken + 1),
      );
      if (!count || nearby.some((hash) => OTHER_DRINKS.has(hash))) continue;
      const isAdded = AND.has(hashes[count.firstToken - 1]) || AND.has(hashes[count.firstToken - 2]);
      if (total && !isAdded) break;
      const base = isAdded ? pending : undefined;
      size = word.value;
      pending = {
        low: (base?.low ?? 0) + count.low * size,
        high: (base?.high ?? 0) + count.high * size,
        firstToken: (base ?? count).firstToken,
        lastToken: word.lastToken,
      };
    }
  }
  return total;
}

/** A field that names the rate before the count: "Drinks per week: 14", "Alcohol/week: 1.2 oz". */
function readField(tokens: Tokens, sentence: Sentence, [name, rate, unit]: readonly FoundWord[]): Drinking | undefined {
  const isLabel = name.role !== "container" && rate?.role === "times a week" && rate.firstToken === name.lastToken + 1;
  if (!isLabel || tokens.hashes[rate.lastToken + 1] !== COLON || OTHER_DRINKS.has(tokens.hashes[name.firstToken - 1]))
    return undefined;
  if (countBefore(tokens, name.firstToken, sentence.firstToken)) return undefined;
  const count = readRange(tokens, rate.lastToken + 2, sentence.lastToken + 1);
  if (!count) return undefined;
  const hasUnit = unit?.firstToken === count.lastToken + 1;
  // A record system's ounces are of pure alcohol.
  const size =
    hasUnit && unit.role === "container" && unit.value < 1
      ? 1 / OUNCES_IN_DRINK
      : hasUnit
        ? unit.value
        : name.value || 1;
  const [low, high] = [count.low, count.high].map((drinks) => Number((drinks * size * rate.value).toFixed(1)));
  return { low, high, firstToken: name.firstToken, lastToken: (hasUnit ? unit : count).lastToken };
}

/** How much alcohol a sentence says is drunk: "a six pack every night", "2-3 beers on weekends", "sober since May". */
function readDrinking(tokens: Tokens, sentence: Sentence): Drinking | undefined {
  let found: FoundWord[] | undefined;
  for (let firstToken = sentence.firstToken; firstToken <= sentence.lastToken; firstToken++) {
    const match = words.longestAt(tokens, firstToken, sentence.lastToken + 1);
    if (!match || (!found && isFrequency(match.values[0]))) continue;
    found ??= [];
    found.push({ ...match.values[0], firstToken, lastToken: match.lastToken });
    firstToken = match.lastToken;
  }
  if (!found) return undefined;
  const field = readField(tokens, sentence, found);
  if (field) return field;
  const abstinence = found.find(({ role }) => role === "none");
  const isPartial =
    abstinence && DENIALS.has(tokens.hashes[abstinence.firstToken]) && isPartlyDenied(tokens, sentence, abstinence);
  if (abstinence && !isPartial)
    return { low: 0, high: 0, firstToken: abstinence.firstToken, lastToken: abstinence.lastToken };
  return addUp(tokens, sentence, found);
}

/** Turns a drinking history into mentions of the measurement "alcohol intake", in drinks a week. */
export function createIntakeReader(ontology: Ontology) {
  const [intake, ...drinking] = ["alcohol intake", "alcohol", "alcohol use"].map((name) =>
    ontology.conceptById(starterId(name)),
  );

  function measured({ tokens }: TaggedNote, sentence: number, { low, high, firstToken, lastToken }: Drinking) {
    if (!intake) return undefined;
    const mention = createMention(tokens, firstToken, lastToken, sentence, intake);
    const { start, end } = mention;
    mention.measurements = [{ start, end, low, high: Number.isFinite(high) ? high : undefined, unit: "drinks/week" }];
    return mention;
  }

  return {
    /** The amount that a sentence states, before it has its context. */
    amount(tagged: TaggedNote, sentence: number): Mention | undefined {
      const stated = readDrinking(tagged.tokens, tagged.sentences[sentence]);
      return stated && measured(tagged, sentence, stated);
    },

    /** The sentence's intake once its mentions have their context. To deny alcohol is to drink none. */
    settle(tagged: TaggedNote, stated: Mention | undefined, terms: readonly Mention[]): Mention | undefined {
      // "Quit drinking in 2080" says how things are now.
      if (stated)
        return stated.measurements?.[0].high === 0
          ? copyMention(stated, { historical: false, date: undefined })
          : stated;
      const denial = terms.find(
        ({ negated, nested, concept }) => negated && !nested && concept && drinking.includes(concept),
      );
      if (denial && isPartlyDenied(tagged.tokens, tagged.sentences[denial.sentence], denial)) return undefined;
      const none = denial && measured(tagged, denial.sentence, { ...denial, low: 0, high: 0 });
      const cue = denial?.cues?.find(({ attribute }) => attribute === "negated");
      if (!denial || !none?.measurements || !cue) return undefined;
      Object.assign(none.measurements[0], {
        start: Math.min(cue.start, denial.start),
        end: Math.max(cue.end, denial.end),
      });
      return copyMention(none, { nested: true, subject: denial.subject, hypothetical: denial.hypothetical });
    },
  };
}

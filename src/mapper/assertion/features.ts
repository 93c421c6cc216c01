// What the assertion classifier sees of a mention: the words round it, its place in the note, and what the cues made of it.
// It does not see which concept is named: a stroke is named in so many consents that a real one would be doubted.
import { GROUPS } from "../../ontology/concept.js";
import { cached } from "../../platform/collections.js";
import { firstWhere } from "../../text/first-where.js";
import { loadPhraseTable, loadWordLists } from "../../text/load-phrase-table.js";
import { COLON, COMMA, PERIOD, QUESTION_MARK, SEMICOLON } from "../../text/marks.js";
import { type PhraseTable, wordSet } from "../../text/phrase-table.js";
import { SECTION_KINDS } from "../../text/sentence.js";
import { LINE_START, NUMBER, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { type Mention, OWN_PHRASE, sensesOf, type TaggedNote } from "../mention.js";

/** A word, a phrase of ontology/rules/frame-words.tsv, a mark, a gap or a whole term. */
interface Unit {
  word: number;
  stem: number;
  /** Its class in that table, or else its kind: a term's group, a number, a mark. 0 for any other word. */
  kind: number;
  isFrameWord: boolean;
  /** It may stand between the items of a list. */
  isInList: boolean;
  firstToken: number;
  lastToken: number;
}

/** A feature's key, and the tokens that gave it. They are -1 where it is of no words. */
export type Emit = (key: number, firstToken: number, lastToken: number) => void;

const mix = (a: number, b: number): number => Math.imul(((a << 5) | (a >>> 27)) ^ b, 0x9e3779b1);

function keyOf(name: string): number {
  let key = 1;
  for (let at = 0; at < name.length; at++) key = mix(key, name.charCodeAt(at));
  return key;
}

const [EDGE, GAP, YEAR, AMOUNT, TERM, MARK] = [1, 2, 3, 4, 5, 6];
const GROUP_KINDS = 10;
const STEM_LETTERS = 5;
const REACH = 40;
const LEAD_IN_SENTENCES = 12;
const LONGEST_LEAD_IN = 8;
const JOINS_LIST = wordSet(", / & and or");
const CLAUSE_WORDS = loadWordLists("clause-words.tsv");
const [JOINS, SUBORDINATES, OPENS] = ["joins", "subordinates", "opens"].map(CLAUSE_WORDS.set);
const RISK = keyOf("risk");
const SIGNS = wordSet("? + [ (");
const NOTHING: Unit = {
  word: EDGE,
  stem: EDGE,
  kind: EDGE,
  isFrameWord: false,
  isInList: false,
  firstToken: -1,
  lastToken: -1,
};

let frameWords: PhraseTable<number> | undefined;

function stemOf({ text, starts, ends }: Tokens, token: number): number {
  let stem = 0;
  const end = Math.min(ends[token], starts[token] + STEM_LETTERS);
  for (let at = starts[token]; at < end; at++) stem = mix(stem + 1, text.charCodeAt(at) | 32);
  return stem;
}

/** Few labelled mentions are of no clinical group, as a protocol's own phrases may be, so those are read as disorders. */
function groupKind(mention: Mention): number {
  const group = sensesOf(mention)[0]?.group;
  return GROUP_KINDS + GROUPS.indexOf(group === "other" ? "disorder" : group);
}

/** A protocol's own phrases must not change how the terms beside them are read. */
const isOwnPhrase = ({ concept }: Mention): boolean => concept?.types === OWN_PHRASE;

function readUnits({ tokens, sentences, mentions }: TaggedNote, sentence: number): Unit[] {
  frameWords ??= loadPhraseTable("frame-words.tsv", (row) => keyOf(row.class));
  const { hashes, flags, starts, ends } = tokens;
  const { firstToken, lastToken } = sentences[sentence];
  const units: Unit[] = [];
  const add = (
    word: number,
    stem: number,
    kind: number,
    isFrameWord: boolean,
    isInList: boolean,
    first: number,
    last: number,
  ) => units.push({ word, stem, kind, isFrameWord, isInList, firstToken: first, lastToken: last });
  let next = firstWhere(mentions.length, (at) => mentions[at].sentence >= sentence);
  for (let at = firstToken; at <= lastToken; at = units[units.length - 1].lastToken + 1) {
    if (at > firstToken && flags[at] & (LINE_START | WIDE_GAP)) add(GAP, GAP, GAP, false, false, at, at - 1);
    while (next < mentions.length && (mentions[next].firstToken < at || isOwnPhrase(mentions[next]))) next++;
    const term = mentions[next]?.firstToken === at ? mentions[next] : undefined;
    const phrase = frameWords.longestAt(tokens, at, lastToken + 1);
    if (phrase && !(term && term.lastToken > phrase.lastToken)) {
      const word = phrase.lastToken > at ? mix(hashes[at], hashes[phrase.lastToken]) : hashes[at];
      add(word, phrase.lastToken > at ? word : stemOf(tokens, at), phrase.values[0], true, false, at, phrase.lastToken);
    } else if (term) add(TERM, groupKind(term), groupKind(term), false, true, at, term.lastToken);
    else if (flags[at] & NUMBER) {
      const kind =
        ends[at] - starts[at] === 4 && /^(19|20)/.test(tokens.text.slice(starts[at], ends[at])) ? YEAR : AMOUNT;
      add(kind, kind, kind, false, false, at, at);
    } else if (flags[at] & WORD) add(hashes[at], stemOf(tokens, at), 0, false, JOINS_LIST.has(hashes[at]), at, at);
    else add(hashes[at], hashes[at], mix(MARK, hashes[at]), false, JOINS_LIST.has(hashes[at]), at, at);
  }
  // A bullet, an item's number and a full stop change nothing: "* Has asthma" is "Has asthma."
  const first = units.findIndex(({ kind, word }) => (kind !== AMOUNT && kind !== mix(MARK, word)) || SIGNS.has(word));
  const last = units.findLastIndex(({ word }) => word !== PERIOD && word !== COMMA);
  return first < 0 ? units : units.slice(first, last + 1);
}

const unitsByNote = new WeakMap<TaggedNote, Unit[][]>();

function unitsOf(tagged: TaggedNote, sentence: number): readonly Unit[] {
  if (sentence < 0 || sentence >= tagged.sentences.length) return [];
  const bySentence = cached(unitsByNote, tagged, () => new Array(tagged.sentences.length));
  bySentence[sentence] ??= readUnits(tagged, sentence);
  return bySentence[sentence];
}

/** The nearest earlier sentence that opens a list: "The risks include:", or a short line with no term in it. */
function leadInOf(tagged: TaggedNote, sentence: number): readonly Unit[] {
  const first = Math.max(sentence - LEAD_IN_SENTENCES, tagged.sentences[sentence].headingSentence, 0);
  for (let at = sentence - 1; at >= first; at--) {
    const units = unitsOf(tagged, at);
    if (units[units.length - 1].word === COLON) return units.slice(-2 * LONGEST_LEAD_IN);
    if (units.length > 2 * LONGEST_LEAD_IN) break;
    if (
      units.length <= LONGEST_LEAD_IN &&
      !units.some(({ word }) => word === TERM) &&
      units.some(({ isFrameWord }) => isFrameWord)
    )
      return units;
  }
  return [];
}

const unitAt = (units: readonly Unit[], at: number): Unit => (at >= 0 && at < units.length ? units[at] : NOTHING);

/** "The risks were discussed, and she had a stroke last year": words of another clause say less of a term. */
function opensClause(units: readonly Unit[], at: number): boolean {
  const { word } = unitAt(units, at);
  // "Include but not limited to" goes on with the same list.
  if (SUBORDINATES.has(word)) return !units.slice(at + 1, at + 3).some(({ kind }) => kind === RISK);
  return OPENS.has(word) && at > 0 && JOINS.has(units[at - 1].word);
}

const shapeOf = ({ kind, word }: Unit): number => kind || word;

/** The features of the words on one side of a term, nearest first. */
function describeSide(units: readonly Unit[], side: number, group: number, emit: Emit): Unit {
  const one = (template: number, value: number, from: Unit, to = from) =>
    emit(
      mix(mix(side, template), value),
      Math.min(from.firstToken, to.firstToken),
      Math.max(from.lastToken, to.lastToken),
    );
  const describeNearest = (template: number, from: number) => {
    const a = unitAt(units, from);
    const b = unitAt(units, from + 1);
    const c = unitAt(units, from + 2);
    one(template, a.word, a);
    one(template + 1, mix(shapeOf(a), group), a);
    one(template + 2, mix(a.word, b.word), a, b);
    one(template + 3, mix(shapeOf(a), shapeOf(b)), a, b);
    one(template + 4, mix(a.word, shapeOf(b)), a, b);
    one(template + 5, mix(mix(shapeOf(a), shapeOf(b)), shapeOf(c)), a, c);
    one(template + 6, b.stem, b);
  };
  describeNearest(10, 0);
  // Every item of a list is governed by the words round the whole list.
  let beyondList = 0;
  while (unitAt(units, beyondList).isInList) beyondList++;
  describeNearest(20, beyondList);

  let words = 0;
  let frames = 0;
  let breaks = 0;
  let nearest = NOTHING;
  let previous = NOTHING;
  for (let at = 0; at < units.length; at++) {
    const unit = units[at];
    if (unit.word === GAP || unit.word === SEMICOLON) breaks++;
    if (unit.isInList) continue;
    const distance = words < 3 ? 0 : words < 8 ? 1 : 2;
    words++;
    one(distance < 2 ? 30 : 31, unit.stem, unit);
    if (distance < 2 && at + 1 < units.length) one(32, mix(unit.stem, units[at + 1].stem), unit, units[at + 1]);
    if (!unit.isFrameWord && unit.kind !== YEAR && unit.word !== QUESTION_MARK && unit.word !== COLON) continue;
    one(33, mix(unit.kind, distance + (breaks > 0 ? 3 : 0)), unit);
    one(34, mix(unit.kind, group), unit);
    if (frames < 3) one(35 + frames, unit.kind, unit);
    if (frames > 0 && frames < 4) one(40, mix(previous.kind, unit.kind), previous, unit);
    if (frames++ === 0) nearest = unit;
    previous = unit;
  }
  const furthest = unitAt(units, units.length - 1);
  one(41, shapeOf(furthest), furthest);
  one(42, Math.min(units.length, 6), NOTHING);
  return nearest;
}

/** Gives `emit` each feature of a mention. A key may come more than once. */
export function describeMention(mention: Mention, tagged: TaggedNote, emit: Emit): void {
  const { sentence, firstToken, lastToken } = mention;
  const { section, headingSentence, bodyToken } = tagged.sentences[sentence];
  const group = groupKind(mention);
  const fact = (template: number, value: number) => emit(mix(mix(0, template), value), -1, -1);
  const flags = [mention.negated, mention.uncertain, mention.historical, mention.hypothetical];
  const cues = flags.reduce((key, flag) => key * 2 + Number(flag), keyOf(`${mention.subject} ${mention.status}`) >> 4);
  const place = SECTION_KINDS.indexOf(section);
  fact(1, group);
  fact(2, place);
  fact(3, mix(place, group));
  fact(4, cues);
  fact(5, mix(cues, group));
  for (let at = 0; at < flags.length; at++) if (flags[at]) fact(6, at);
  fact(7, keyOf(mention.subject));
  fact(8, keyOf(mention.status ?? ""));
  fact(9, mix(group, Number(mention.date !== undefined) + 2 * Number(firstToken < bodyToken)));

  const units = unitsOf(tagged, sentence);
  const start = firstWhere(units.length, (at) => units[at].lastToken >= firstToken);
  const end = firstWhere(units.length, (at) => units[at].firstToken > lastToken);
  let first = start;
  let last = end;
  while (first > Math.max(0, start - REACH) && !opensClause(units, first)) first--;
  while (last < Math.min(units.length, end + REACH) && !opensClause(units, last)) last++;
  const before = units.slice(first, start).reverse();
  const after = units.slice(end, last);
  const frameBefore = describeSide(before, 1, group, emit);
  const frameAfter = describeSide(after, 2, group, emit);
  fact(11, mix(shapeOf(unitAt(before, 0)), shapeOf(unitAt(after, 0))));
  fact(12, mix(frameBefore.kind, frameAfter.kind));
  fact(13, mix(frameBefore.kind, cues));
  fact(14, mix(frameBefore.kind, place));
  const isBare = frameBefore === NOTHING && frameAfter === NOTHING;
  fact(15, mix(Number(isBare), place));
  const leadIn = leadInOf(tagged, sentence);
  const preceding = unitsOf(tagged, sentence - 1);
  const following = unitsOf(tagged, sentence + 1);
  // A sum of few features is never sure, and yet a bare "Asthma." with nothing round it is a statement.
  if (isBare) {
    const neighbours = [leadIn, preceding, following];
    const quiet = neighbours.reduce((key, others) => key * 2 + Number(others.some((unit) => unit.isFrameWord)), 0);
    fact(16, mix(0, quiet));
    fact(17, mix(group, quiet));
    fact(18, mix(Math.min(units.length, 6), quiet));
  }

  function describeOthers(template: number, others: readonly Unit[], withStems: boolean): void {
    for (const unit of others) {
      if (unit.isFrameWord)
        emit(mix(mix(3, template), mix(unit.kind, Number(frameBefore === NOTHING))), unit.firstToken, unit.lastToken);
      if (withStems && !unit.isInList) emit(mix(mix(4, template), unit.stem), unit.firstToken, unit.lastToken);
    }
  }
  describeOthers(5, units.slice(Math.max(0, start - REACH), first), true);
  describeOthers(6, units.slice(last, end + REACH), true);
  describeOthers(1, preceding.slice(-REACH / 2), false);
  describeOthers(2, leadIn, true);
  const heading = tagged.sentences[headingSentence];
  if (heading)
    describeOthers(
      3,
      unitsOf(tagged, headingSentence)
        .slice(0, LONGEST_LEAD_IN)
        .filter((unit) => unit.lastToken < heading.bodyToken),
      true,
    );
  describeOthers(4, following.slice(0, LONGEST_LEAD_IN), false);
  const answer = unitAt(following, 0);
  const { word: closing } = units[units.length - 1];
  emit(
    mix(
      mix(5, closing === QUESTION_MARK || closing === COLON ? closing : COMMA),
      mix(shapeOf(answer), Math.min(following.length, 3)),
    ),
    answer.firstToken,
    answer.lastToken,
  );
}

// Smoking, drinking and drug use, whose status is a field's value or a remark that follows: "Smoker, quit 2010".

import { starterId } from "../../ontology/concept.js";
import type { Ontology } from "../../ontology/ontology.js";
import { listMarkerEnd } from "../../text/find-sentence-starts.js";
import { firstWhere } from "../../text/first-where.js";
import { loadWordLists } from "../../text/load-phrase-table.js";
import { COLON, COMMA, HYPHEN, SLASH } from "../../text/marks.js";
import { findWord, wordSet } from "../../text/phrase-table.js";
import { hashOf, LINE_START, NUMBER, type Tokens, WIDE_GAP, WORD } from "../../text/tokenize.js";
import { groupOf } from "../context/load-cue-rules.js";
import { createMention, cueOf, type Mention, type TaggedNote } from "../mention.js";
import { valueStart } from "./fields.js";
import { findPhrase, leaveOpen, mark, type Place, type Run, unmark } from "./place.js";
import { closesField, readChoice } from "./read-answer.js";

const WORDS = loadWordLists("habits.tsv");
const [STATUSES, QUITS, SUCCEEDED, PASSIVE_AFTER, AMOUNTS] = [
  "status",
  "quit",
  "succeeded",
  "passive after",
  "amount",
].map(WORDS.table);
const [LABELS, ENDS_LABEL, BEFORE_STATUS, DETAILS, OVER] = [
  "label",
  "ends label",
  "before status",
  "detail",
  "over",
].map(WORDS.set);
const [AFTER_QUIT, NOT_YET, RELAPSE, PASSIVE_BEFORE] = ["after quit", "not yet", "relapse", "passive before"].map(
  WORDS.set,
);
const [PRESENT, PAST, PERFECT, COUNTS, OTHER_PACKS] = [
  "present tense",
  "past tense",
  "perfect",
  "count",
  "other packs",
].map(WORDS.set);
const GOES_ON = WORDS.set("goes on");
const COLONS = wordSet(":");
const [DATE, ZERO, ARTICLE, USED] = ["date", "0", "a", "used"].map(hashOf);

const LONGEST_LABEL = 5;
/** A status has this many lines of detail at most. */
const MOST_DETAILS = 6;

function markOver(tokens: Tokens, mention: Mention, cue: Run): void {
  unmark(mention, "negated");
  mark(tokens, mention, "historical", cue);
  mark(tokens, mention, groupOf(mention) === "drug" ? "stopped" : "resolved", cue);
}

/** "Advised to quit", unlike "managed to quit". */
function isNotYet(tokens: Tokens, quit: number): boolean {
  const at = NOT_YET.has(tokens.hashes[quit - 1])
    ? quit - 1
    : NOT_YET.has(tokens.hashes[quit - 2]) && tokens.flags[quit - 1] & WORD
      ? quit - 2
      : -1;
  return at >= 0 && !(SUCCEEDED.longestAt(tokens, at - 1) && findWord(tokens, NOT_YET, at - 3, at - 2) < 0);
}

function isDetail(tokens: Tokens, line: number): boolean {
  const first = Math.max(line, listMarkerEnd(tokens, line) + 1);
  return DETAILS.has(tokens.hashes[first]) && findWord(tokens, COLONS, first, first + LONGEST_LABEL) >= 0;
}

export function createHabitReader(ontology: Ontology) {
  const habits = new Map(
    WORDS.entries("concept").map(([name, habit]) => [ontology.conceptById(starterId(name)), habit]),
  );
  const smoking = ontology.conceptById(starterId("smoking"));
  const habitOf = ({ concept }: Mention) => (concept ? habits.get(concept) : undefined);

  /** The note's mentions of habits that start from token `first` to `last`. */
  function habitsIn({ mentions }: TaggedNote, first: number, last: number): Mention[] {
    const from = (token: number) => firstWhere(mentions.length, (at) => mentions[at].firstToken >= token);
    return mentions.slice(from(first), from(last + 1)).filter((mention) => habitOf(mention) && !mention.nested);
  }

  /** Gives a label such as "Smoking status" its value. Says whether that settles it. */
  function applyStatus(tagged: TaggedNote, { tokens, sentence, sentences, index }: Place, mention: Mention): boolean {
    const { hashes, flags } = tokens;
    let end = mention.lastToken + 1;
    while (end <= sentence.lastToken && LABELS.has(hashes[end])) end++;
    let at = valueStart(tokens, end);
    const opensLine = mention.firstToken === sentence.firstToken && end > sentence.lastToken;
    if (
      at === end &&
      !ENDS_LABEL.has(hashes[end - 1]) &&
      !opensLine &&
      (flags[at] & (WIDE_GAP | LINE_START)) !== WIDE_GAP
    )
      return false;
    const next = at > sentence.lastToken ? sentences[index + 1] : sentence;
    if (!next) return false;
    if (next !== sentence) at = Math.max(at, listMarkerEnd(tokens, at) + 1);
    const first = at;
    while (BEFORE_STATUS.has(hashes[at])) at++;
    const status = STATUSES.longestAt(tokens, at, next.lastToken + 1);
    const named = habitsIn(tagged, first, next.lastToken)[0];
    const isOwn = named && habitOf(named) === habitOf(mention);
    // A colon with nothing after it.
    if (!status && next !== sentence && hashes[end] === COLON && named?.firstToken === first && !isOwn)
      leaveOpen(tokens, mention, mention);
    if (!status || (named && !isOwn && named.firstToken <= status.lastToken + 1)) {
      // "Tobacco Use" heads the fields under it.
      const isField = findWord(tokens, COLONS, next.firstToken, next.firstToken + LONGEST_LABEL) >= 0;
      const heads =
        next !== sentence &&
        listMarkerEnd(tokens, sentence.firstToken) < 0 &&
        mention.firstToken === sentence.firstToken;
      const isHeading =
        heads &&
        (isOwn || (isField && (sentence.section === "social history" || listMarkerEnd(tokens, next.firstToken) >= 0)));
      if (isHeading) leaveOpen(tokens, mention, mention);
      return !!isHeading;
    }
    const cue = { firstToken: at, lastToken: status.lastToken };
    const after = status.lastToken + (hashes[status.lastToken + 1] === HYPHEN ? 2 : 1);
    const isWhole =
      closesField(tokens, status.lastToken + 1) || LABELS.has(hashes[after]) || (isOwn && named.firstToken <= after);
    const [value] = status.values;
    if (value === "former" || (value === "once" && isWhole)) markOver(tokens, mention, cue);
    else if (value === "none" && isWhole) mark(tokens, mention, "negated", cue);
    else if (value !== "current" && !mention.negated) leaveOpen(tokens, mention, cue);
    return value === "current" || value === "open";
  }

  /** A word of quitting that has no other object, after a mention and before any other habit. */
  function findQuitting(tagged: TaggedNote, { tokens, sentences, index }: Place, mention: Mention): Run | undefined {
    const { hashes, flags } = tokens;
    for (let next = index; next <= index + MOST_DETAILS && next < sentences.length; next++) {
      const { firstToken, lastToken, headingSentence } = sentences[next];
      if (headingSentence !== sentences[index].headingSentence) break;
      for (let at = Math.max(firstToken, mention.lastToken + 1); at <= lastToken; at++) {
        const quit = QUITS.longestAt(tokens, at, lastToken + 1);
        if (!quit) continue;
        const after = quit.lastToken + 1;
        const between = habitsIn(tagged, mention.lastToken + 1, after);
        const hasObject =
          after <= lastToken &&
          between.at(-1)?.firstToken !== after &&
          flags[after] & WORD &&
          !AFTER_QUIT.has(hashes[after]) &&
          !AFTER_QUIT.has(hashes[quit.lastToken]);
        const isBlank =
          hashes[after] === DATE
            ? !(flags[valueStart(tokens, after + 1)] & NUMBER)
            : hashes[after] === COLON && !(flags[after + 1] & NUMBER);
        const isOfOther = between.some((other) => habitOf(other) !== habitOf(mention));
        // In a later sentence, only the patient may come before it: not "Aspirin stopped in May".
        let opener = firstToken;
        while (BEFORE_STATUS.has(hashes[opener]) || !(flags[opener] & WORD)) opener++;
        const isApart = next > index && opener < at && !isDetail(tokens, firstToken);
        if (hasObject || isBlank || isOfOther || isApart || isNotYet(tokens, at)) return undefined;
        return findWord(tokens, RELAPSE, after, lastToken) < 0
          ? { firstToken: at, lastToken: quit.lastToken }
          : undefined;
      }
      if (next > index && !isDetail(tokens, firstToken)) break;
    }
    return undefined;
  }

  /** "Types: Cigarettes" is as the status above it is. */
  function applyStatusAbove(tagged: TaggedNote, { tokens, sentences, index }: Place, mention: Mention): void {
    const from = sentences[Math.max(0, index - MOST_DETAILS)].firstToken;
    const above = habitsIn(tagged, from, sentences[index].firstToken - 1).at(-1);
    const cue = above && habitOf(above) === habitOf(mention) && above.historical && cueOf(tokens, above, "status");
    if (cue && !mention.negated && above.status !== "active") markOver(tokens, mention, cue);
  }

  function settle(tagged: TaggedNote, place: Place, mention: Mention): void {
    const { tokens, sentence } = place;
    const { hashes } = tokens;
    const { firstToken, lastToken } = mention;
    if (habitOf(mention) === "tobacco") {
      const after = PASSIVE_AFTER.longestAt(tokens, lastToken + 1, sentence.lastToken + 1);
      const isPassive = firstToken > sentence.firstToken && PASSIVE_BEFORE.has(hashes[firstToken - 1]);
      if (after || isPassive) {
        mark(tokens, mention, "other", {
          firstToken: firstToken - Number(isPassive),
          lastToken: after?.lastToken ?? lastToken,
        });
        return;
      }
    }
    const ending =
      mention.status === "resolved" || mention.status === "stopped" ? cueOf(tokens, mention, "status") : undefined;
    if (ending && ending.lastToken < firstToken && isNotYet(tokens, ending.firstToken)) {
      for (const attribute of ["status", "negated"] as const) unmark(mention, attribute);
      return;
    }
    const quit = firstToken > sentence.firstToken && QUITS.longestAt(tokens, firstToken - 1, firstToken);
    if (quit && mention.negated && hashes[firstToken - 2] === COMMA)
      markOver(tokens, mention, { ...quit, firstToken: firstToken - 1 });
    if (applyStatus(tagged, place, mention) || mention.hypothetical) return;
    if (isDetail(tokens, sentence.firstToken)) applyStatusAbove(tagged, place, mention);
    // In "remote smoking history" the cue is the last word.
    const adjective = OVER.has(hashes[firstToken - 1]) &&
      hashes[firstToken - 1] !== USED && { firstToken: firstToken - 1, lastToken: firstToken - 1 };
    const past = mention.historical && !mention.negated && (adjective || cueOf(tokens, mention, "historical"));
    const isNear = past && past.firstToken >= sentence.bodyToken && firstToken - past.lastToken <= 3;
    if (
      isNear &&
      (OVER.has(hashes[past.firstToken]) || readChoice(tokens, past.firstToken)) &&
      !GOES_ON.has(hashes[lastToken + 1])
    ) {
      markOver(tokens, mention, past);
      return;
    }
    const goesOn = !mention.negated && findWord(tokens, PRESENT, sentence.firstToken, lastToken) >= 0;
    const quitting = goesOn ? undefined : findQuitting(tagged, place, mention);
    if (quitting) markOver(tokens, mention, quitting);
    else if (
      PAST.has(hashes[firstToken]) &&
      !mention.negated &&
      findWord(tokens, PERFECT, firstToken - 2, firstToken) < 0 &&
      findWord(tokens, GOES_ON, lastToken, sentence.lastToken) < 0
    )
      mark(tokens, mention, "historical", mention);
  }

  return {
    /** Settles a mention if it is of a habit. */
    apply(tagged: TaggedNote, place: Place, mention: Mention): void {
      if (habitOf(mention) && mention.subject === "patient") settle(tagged, place, mention);
    },

    /** An amount such as "1-2 ppd" as a mention of smoking, where the sentence has no other. */
    findAmount({ tokens, sentences }: TaggedNote, index: number, terms: readonly Mention[]): Mention | undefined {
      const { hashes, flags } = tokens;
      const { firstToken, lastToken } = sentences[index];
      for (let at = findPhrase(tokens, AMOUNTS, firstToken + 1, lastToken); smoking && at <= lastToken; at++) {
        const amount = AMOUNTS.longestAt(tokens, at, lastToken + 1);
        if (!amount) continue;
        const count = hashes[at - 1] === HYPHEN ? at - 2 : at - 1;
        const isCounted =
          count >= firstToken && (flags[count] & NUMBER ? hashes[count] !== ZERO : COUNTS.has(hashes[count]));
        const isPast = amount.values[0] === "historical";
        const isOther = !isPast && findWord(tokens, OTHER_PACKS, count, Math.min(amount.lastToken + 2, lastToken)) >= 0;
        const isSkinTest =
          amount.lastToken === at &&
          (hashes[count] === ARTICLE || hashes[at + 1] === COLON || hashes[count - 3] === SLASH);
        if (!isCounted || isOther || isSkinTest) continue;
        if (terms.some(({ concept }) => concept === smoking)) return undefined;
        const mention = createMention(tokens, count, amount.lastToken, index, smoking);
        mention.nested = terms.some((term) => term.firstToken <= amount.lastToken && term.lastToken >= at);
        if (isPast) mark(tokens, mention, "historical", mention);
        return mention;
      }
      return undefined;
    },
  };
}

import { firstWhere } from "../text/first-where.js";
import { loadPhraseTable, loadWordLists, readPhrases } from "../text/load-phrase-table.js";
import { PERIOD } from "../text/marks.js";
import { PhraseTable, wordSet } from "../text/phrase-table.js";
import { type Sentence, sentenceAt } from "../text/sentence.js";
import { CAPITALISED, covers, LINE_START, type Tokens, tokenize, UPPER_CASE, WORD } from "../text/tokenize.js";
import { isForeign, type StatedDeath, type TaggedNote } from "./mention.js";
import { anchorOf, type FoundDate, findDates } from "./values/find-dates.js";
import { wordsForPeople } from "./words-for-people.js";

type Subject = "patient" | "he" | "she" | "person" | "other" | "thing" | "test" | "not own" | "another's";
type Link = "news" | "filler" | "denies" | "joins" | "describes" | "follows" | "settles" | "nothing";
type Sign = "deathbed" | "supposed" | "unreal" | "unsure" | "taken back" | "blank" | "mourning" | "speaks" | "alive";

interface Meaning {
  /** ontology/rules/death-context.tsv explains each. */
  role: Subject | Link | Sign;
  pronoun?: "he" | "she";
}

interface DeathCue extends Meaning {
  first: number;
  last: number;
}

let table: PhraseTable<Meaning> | undefined;

function loadCues(): PhraseTable<Meaning> {
  const cues = loadPhraseTable("death-context.tsv", ({ role }) => ({ role }) as Meaning);
  const [men, women] = [wordsForPeople("male"), wordsForPeople("female")];
  for (const word of wordsForPeople())
    cues.add(word, { role: "other", pronoun: men.includes(word) ? "he" : women.includes(word) ? "she" : undefined });
  return cues;
}

/** The words that bear on a death, in order. */
function deathCues(tokens: Tokens): DeathCue[] {
  table ??= loadCues();
  const cues: DeathCue[] = [];
  for (let first = 0; first < tokens.count; first++) {
    const phrase = table.longestAt(tokens, first);
    if (!phrase) continue;
    for (const { role, pronoun } of phrase.values) cues.push({ role, pronoun, first, last: phrase.lastToken });
    first = phrase.lastToken;
  }
  return cues;
}

const has = (cues: readonly DeathCue[], ...roles: DeathCue["role"][]): boolean =>
  cues.some(({ role }) => roles.includes(role));

const showsLife = (cues: readonly DeathCue[]): boolean => has(cues, "speaks", "alive");

type Verb = "died" | "expired" | "may have died" | "passed";
type Role = Verb | "time label" | "short label" | "status" | "label" | "record" | "hint" | "nothing";

/** A word of death, with the cues of its note. */
interface DeathMention {
  role: Role;
  first: number;
  last: number;
  tagged: TaggedNote;
  sentence: Sentence;
  cues: DeathCue[];
  /** The cues of the sentence, on each side of the word. */
  before: DeathCue[];
  after: DeathCue[];
  /** The text after the word. */
  rest: string;
  /** The date that follows the word, and how long before the note that is. */
  date?: FoundDate;
  daysAgo?: number;
}

const WORDS = new PhraseTable<Role>();
const keys: string[] = [];
for (const [phrase, { role }] of readPhrases("deaths.tsv")) {
  if (role === "key") keys.push(phrase);
  else WORDS.add(phrase, role as Role);
}
const KEYS = wordSet(keys.join(" "));
const VERBS = new Set<Role>(["died", "expired", "may have died", "passed"]);
const CLOCK =
  /^[^.\n\d]{0,30}?(?:[\d/-]{3,10},? [^.\n\d]{0,6}?)?(?:\b(?!00:00)[012]?\d:[0-5]\d\b|(?:\bat|@|^:?) *[012]\d[0-5]\d\b|\b\d\d? ?[ap]\.?m\b)/i;
const frames = loadWordLists("death-frames.tsv");
const TIME_OR_DATE = new RegExp(`^[ \\t:,=-]*(?:${frames.anyOf("before time")} *)*(?:\\d|[a-z]{3,9}\\.? \\d)`, "i");
const MAY_BE_DEATHBED = new RegExp(`^ *(?:[.,@]|at\\b|on\\b|${frames.anyOf("after passed")}|\\d+/)`, "i");
const GIVES_CAUSE = new RegExp(`^ ${frames.anyOf("cause")} `, "i");
const ADJECTIVES = frames.set("adjective");
const EMPTY_BOX = /(?:\[ ?\]|\( ?\)|☐|_) *$/;
const ASKS = /^[^.\n]*(?:\?|:(?!\d\d))/;
/** After a full stop, an empty line or a time stamp. A wrapped line opens no clause, nor does an item under "Call if:". */
const OPENS_CLAUSE = /(?:^|(?:[a-z)]|\d\d)\.,?\s|\n\s*\n|\d\s*\n)\s*(?:\d[\d/:-]{3,}[ :-]+)*$/i;
/** The value ends its field, and so is not one choice among others on a form. */
const ENDS_FIELD = /^ *(?:\.|\s*$|\r?\n *(?:\r?\n|[^\n:]{1,30}:))/;
const ENDS_PARAGRAPH = /^\.(?:\s*$| *\r?\n\s*\n)/;
const TIME_STAMP = /^[\d\s:/,-]*$/;
// In tokens.
const LONGEST_PHRASE = 10;
const LONGEST_NAME = 4;
const FURTHEST_DATE = 6;
const NEAR = 45;
const SENTENCES_BACK = 3;
/** In days. A death over a year old is more likely another person's, and a date such as 1/1/1900 is a placeholder. */
const OLDEST_FIRM = 366;
const OLDEST_REAL = 50 * 365;

function between(cues: readonly DeathCue[], from: number, to: number): DeathCue[] {
  const [start, end] = [(at: number) => cues[at].first >= from, (at: number) => cues[at].last > to];
  return cues.slice(firstWhere(cues.length, start), firstWhere(cues.length, end));
}

const near = ({ cues, first, last }: DeathMention) => between(cues, first - NEAR, last + NEAR);
const onward = ({ cues, first }: DeathMention) => between(cues, first - NEAR, Infinity);
const next = ({ after, last }: DeathMention) => after.filter(({ first }) => first === last + 1);
const isSubject = (cue: DeathCue) => has([cue], "patient", "he", "she", "person", "other", "thing");
const isHistory = ({ sentence: { section } }: DeathMention) =>
  section === "family history" || section === "social history";

/** The cue that stands right before the verb, but for a name and words like "has" and "sadly". */
function leadOf({ first, before, sentence, tagged: { tokens } }: DeathMention) {
  let end = first - 1;
  const endingAt = (token: number) => before.filter(({ last }) => last === token);
  while (has(endingAt(end), "filler")) end = endingAt(end)[0].first - 1;
  let at = end;
  const isName = (token: number) => tokens.flags[token] & CAPITALISED || tokens.hashes[token] === PERIOD;
  while (at > end - LONGEST_NAME && at >= sentence.bodyToken && isName(at) && endingAt(at).length === 0) at--;
  const opens = at < sentence.bodyToken || TIME_STAMP.test(tokens.text.slice(sentence.start, tokens.ends[at]));
  return { lead: endingAt(at).at(0), isNamed: at < end, opens };
}

/** Whether this sentence, or else the last that has a subject, is about another person or a thing. */
function isAboutOther({ tagged: { sentences }, sentence, cues, first, role }: DeathMention, pronoun?: string): boolean {
  const end = sentenceAt(sentences, sentence.start) + 1;
  for (const earlier of sentences.slice(Math.max(0, end - SENTENCES_BACK), end).reverse()) {
    if (earlier.headingSentence !== sentence.headingSentence && sentence.section !== "none") break;
    const own = between(cues, earlier.firstToken, earlier.lastToken);
    const topic = own.find((cue) => {
      if (cue.first >= first || !isSubject(cue)) return false;
      // In "lives with her daughter", the daughter is no subject.
      if (cue.role === "other" && has(between(own, cue.first - 2, cue.first - 1), "describes")) return false;
      if (cue.role === "thing") return !pronoun && (role === "expired" || earlier === sentence);
      const its = cue.role === "he" || cue.role === "she" ? cue.role : cue.pronoun;
      return !pronoun || (its ?? pronoun) === pronoun;
    });
    if (topic && topic.role !== "he" && topic.role !== "she")
      return topic.role === "thing" || (topic.role === "other" && !has(own, "news"));
  }
  return false;
}

/** Whether the death may be the patient's. One with a clock time may be, even in text that is about another. */
function mayBeOwn(death: DeathMention, pronoun?: string): boolean {
  if (!pronoun && has(near(death), "not own")) return false;
  if (!isHistory(death) && !isAboutOther(death, pronoun)) return true;
  const cues = near(death);
  return CLOCK.test(death.rest) && !showsLife(cues) && (has(cues, "deathbed") || !has(cues, "thing"));
}

function mayTellByVerb(death: DeathMention): boolean {
  const { role, last, before, after, sentence, tagged, rest, cues } = death;
  const runsOn = last < sentence.lastToken && (tagged.tokens.flags[last + 1] & (WORD | LINE_START)) === WORD;
  // "Patient has expired insulin", "found dead bat".
  if (role !== "died" && runsOn && !has(next(death), "follows", "settles") && !TIME_OR_DATE.test(rest)) return false;
  const isAtDeathbed = has([...before, ...after], "deathbed");
  if (role === "passed" && (showsLife(cues) || (has(near(death), "test") && !isAtDeathbed))) return false;
  const { lead, isNamed, opens } = leadOf(death);
  if (lead?.role === "patient") return true;
  if (has(before, "speaks") && !has(near(death), "other")) return false;
  if (lead?.role === "he" || lead?.role === "she") return mayBeOwn(death, lead.role);
  // "Wife called to say her husband died."
  const teller = before.find(isSubject);
  if (lead?.role === "other")
    return teller?.role === "other" && teller !== lead && has(before, "news") && !isHistory(death) && !showsLife(cues);
  if (lead?.role === "thing" || has(before, "speaks") || showsLife(between(cues, last, Infinity))) return false;
  if (ADJECTIVES.has(tagged.tokens.hashes[last])) return mayBeOwn(death);
  const subject = before.findLast(isSubject);
  const isOwn = subject !== undefined && subject.role !== "other" && subject.role !== "thing";
  const isDescribed = before.some((cue) => cue.role === "describes" && cue.first - 1 === subject?.last);
  const isJoined = lead?.role === "joins";
  if (isOwn && (subject === lead || isDescribed || isJoined)) return mayBeOwn(death);
  // With no subject, or only a name, "expired" is more often said of a thing.
  const isPlain = role === "died" || role === "may have died" || isAtDeathbed || (!isJoined && CLOCK.test(rest));
  return (opens || isNamed || isJoined) && isPlain && mayBeOwn(death);
}

/** Whether the word may tell of the patient's death. */
function mayTell(death: DeathMention): boolean {
  const { role, first, last, before, after, cues, rest, daysAgo, tagged } = death;
  const { text, starts, flags } = tagged.tokens;
  if (EMPTY_BOX.test(text.slice(Math.max(0, starts[first] - 6), starts[first]))) return false;
  // "He could not be weaned, and died" has a clause of its own, but "if he worsened and died" has not.
  const joint = before.findLast((cue) => cue.role === "joins");
  const clause = between(cues, joint?.first ?? death.sentence.firstToken, last);
  if (has(clause, "taken back") || clause.some((cue) => cue.role === "unreal" && cue.last < first)) return false;
  if (has(before, "supposed") || leadOf(death).lead?.role === "denies") return false;
  if (role === "label" || ASKS.test(rest)) {
    const answer = /^(?:[^.\n\d:?]*[:?])?[\s,(]*/.exec(rest)?.[0].length ?? 0;
    const at = firstWhere(starts.length, (token) => starts[token] >= tagged.tokens.ends[last] + answer);
    // "Patient expired: no pulse" is no form's "No".
    const goesOn = (cue: DeathCue) => role !== "label" && (flags[cue.last + 1] & (WORD | LINE_START)) === WORD;
    if (cues.some((cue) => cue.first === at && cue.role === "blank" && !goesOn(cue))) return false;
  }
  if (VERBS.has(role)) return mayTellByVerb(death);
  if (role === "label" && /^ *(?:\s*$|\r?\n[^\n\d]{1,30}:)/.test(rest)) return false;
  if (role === "time label" || role === "short label") {
    const isReal = CLOCK.test(rest) || (daysAgo !== undefined && Math.abs(daysAgo) < OLDEST_REAL);
    // "Tod" is also a name.
    if (!isReal || !TIME_OR_DATE.test(rest.replace(/\s+/, " "))) return false;
    if (role === "short label" && first === last && !(flags[first] & UPPER_CASE)) return false;
  }
  if (has(before, "speaks") || (role === "hint" && showsLife(onward(death)))) return false;
  return (
    !after.some((cue) => cue.role === "other" && cue.first <= last + FURTHEST_DATE && !CLOCK.test(rest)) &&
    mayBeOwn(death)
  );
}

/** No reviewer can overrule a firm death, so it has only two frames: "Patient expired at 03:15", and a labelled line. */
function isFirm(death: DeathMention): boolean {
  const { role, first, last, after, cues, rest, date, daysAgo, sentence, tagged } = death;
  const { flags, text, starts } = tagged.tokens;
  if (has(onward(death), "speaks", "alive", "taken back") || has(cues, "not own") || isHistory(death)) return false;
  if (has(after, "blank", "supposed") || has(near(death), "unsure")) return false;
  if (daysAgo !== undefined && (daysAgo < 0 || daysAgo > OLDEST_FIRM)) return false;
  const isDated = TIME_OR_DATE.test(rest) && (daysAgo !== undefined || CLOCK.test(rest));
  if (role === "time label" || role === "status") {
    const isOwnLine =
      flags[first] & LINE_START &&
      !has(between(cues, first - NEAR, sentence.lastToken), "other") &&
      !has(near(death), "another's");
    return Boolean(isOwnLine) && (role === "status" ? ENDS_FIELD.test(rest) : isDated);
  }
  if (role !== "died" && role !== "expired") return false;
  const { lead, isNamed } = leadOf(death);
  if (lead?.role !== "patient" || isNamed || ASKS.test(rest) || after.some(isSubject)) return false;
  const opening = text.slice(Math.max(0, starts[lead.first] - 40), starts[lead.first]);
  if (!OPENS_CLAUSE.test(opening) || isAboutOther({ ...death, first: lead.first })) return false;
  // Nothing may follow but when, where or of what. With none of these, it may be one choice in a list.
  const hasCause = role === "died" && GIVES_CAUSE.test(rest);
  const isKnown = (at: number) =>
    after.some((cue) => cue.first <= at && at <= cue.last && has([cue], "settles", "follows")) ||
    (date && covers(date, at)) ||
    (hasCause && tagged.mentions.some(({ start, end }) => start <= starts[at] && starts[at] < end));
  for (let at = last + 1; at <= sentence.lastToken; at++) if (flags[at] & WORD && !isKnown(at)) return false;
  return isDated || hasCause || has(after, "settles") || ENDS_PARAGRAPH.test(rest);
}

function findWords(tokens: Tokens): Pick<DeathMention, "role" | "first" | "last" | "rest">[] {
  const { hashes, count, text, ends } = tokens;
  const found = [];
  for (let key = 0, first = 0; key < count; key++) {
    if (!KEYS.has(hashes[key])) continue;
    for (first = Math.max(first, key - LONGEST_PHRASE); first <= key; first++) {
      const phrase = WORDS.longestAt(tokens, first);
      if (!phrase) continue;
      const [[role], last] = [phrase.values, phrase.lastToken];
      const rest = text.slice(ends[last], ends[last] + 120);
      // "Passed" is mostly said of a surgeon's instruments, and is then not worth the search for cues.
      const isIdle = role === "passed" && !MAY_BE_DEATHBED.test(rest);
      if (role !== "nothing" && !isIdle) found.push({ role, first, last, rest });
      first = last;
    }
  }
  return found;
}

/** The note's last firm statement that the patient has died, or else its last doubtful one. */
export function findDeath(tagged: TaggedNote): StatedDeath | undefined {
  const { note, tokens, sentences } = tagged;
  let cues: DeathCue[] | undefined;
  let found: StatedDeath | undefined;
  for (const word of findWords(tokens)) {
    const { first, last } = word;
    const sentence = sentences[sentenceAt(sentences, tokens.starts[first])];
    if (isForeign(tagged, sentence)) continue;
    cues ??= deathCues(tokens);
    const anchor = anchorOf(note);
    // A label's date may be on the next line.
    const valued =
      word.role === "time label"
        ? sentences[sentenceAt(sentences, tokens.starts[last + 2] ?? sentence.start)]
        : sentence;
    const date = findDates(tokens, valued, anchor).find(
      ({ firstToken, latest }) => Number.isFinite(latest) && firstToken > last && firstToken <= last + FURTHEST_DATE,
    );
    const before = between(cues, sentence.firstToken, first - 1);
    const after = between(cues, last + 1, sentence.lastToken);
    const daysAgo = date && anchor.today - date.earliest;
    const death = { ...word, tagged, sentence, cues, before, after, date, daysAgo };
    if (!mayTell(death)) continue;
    const firm = isFirm(death);
    if (!firm && found?.isFirm) continue;
    const latest = date?.latest ?? (found?.isFirm ? found.latest : undefined);
    found = { start: sentence.start, end: Math.max(sentence.end, tokens.ends[last]), isFirm: firm, latest };
  }
  return found;
}

/** What a note that may follow a death shows of the patient. */
export function signsOfLife(text: string) {
  const cues = deathCues(tokenize(text));
  return {
    isMourning: has(cues, "mourning"),
    mayLive: showsLife(cues),
    // Where a relative is on the phone, "she reports" shows nothing.
    isAlive: has(cues, "other") && has(cues, "news") ? has(cues, "alive") : showsLife(cues),
  };
}

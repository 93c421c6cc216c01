import { firstWhere } from "../text/first-where.js";
import { readPhrases } from "../text/load-phrase-table.js";
import { COLON, COMMA } from "../text/marks.js";
import { PhraseTable } from "../text/phrase-table.js";
import type { Sentence } from "../text/sentence.js";
import { sentenceAt } from "../text/sentence-at.js";
import { CAPITALISED, LINE_START, NUMBER, type Tokens, tokenText, UPPER_CASE, WORD } from "../text/tokenize.js";
import { wordSet } from "../text/word-set.js";
import { type DeathCue, deathCues, isOtherPerson, isSignOfLife } from "./death-cues.js";
import { isForeign } from "./foreign-text.js";
import type { StatedDeath, TaggedNote } from "./mention.js";
import { anchorOf, findDates } from "./values/find-dates.js";
import { findSex } from "./values/find-demographics.js";
import { wordsForPeople } from "./words-for-people.js";

type Role = "died" | "expired" | "passed" | "may have died" | "time label" | "label" | "record" | "hint" | "nothing";
type Certainty = "firm" | "doubtful" | undefined;

/** A word of death, with the cues of its note. */
interface Claim {
  role: Role;
  first: number;
  last: number;
  tagged: TaggedNote;
  sentence: Sentence;
  cues: DeathCue[];
  /** The cues of the sentence, on each side of the word. */
  before: DeathCue[];
  after: DeathCue[];
}

const WORDS = new PhraseTable<Role>();
const keys: string[] = [];
for (const [phrase, { role }] of readPhrases("deaths.tsv")) {
  if (role === "key") keys.push(phrase);
  else WORDS.add(phrase, role as Role);
}
const KEYS = wordSet(keys.join(" "));
const PEOPLE = wordSet(wordsForPeople().join(" "));
const LONGEST_PHRASE = 10;
const VERBS = new Set<Role>(["died", "expired", "passed", "may have died"]);
const CLOCK = /^[^.\n]{0,30}?(?:\b\d\d?:\d\d\b|(?:\bat|@) *[012]\d[0-5]\d\b|\b\d\d? ?[ap]\.?m\b)/i;
const TIME_OR_DATE =
  /^[\s:,=-]*(?:(?:was|is|called|pronounced|recorded|declared|noted|as|at|on|@)\s*)*(?:\d|[a-z]{3,9}\.? \d)/i;
const MAY_BE_DEATHBED = /^ *(?:[.,@]|at\b|on\b|in h|this|last|earl|over?night|today|yester|peace|comfort|quiet)/i;
const EMPTY_BOX = /(?:\[ ?\]|\( ?\)|☐|_) *$/;
/** In tokens, how far back the person may be of whom "she died" is said. */
const FURTHEST_PERSON = 45;
const FURTHEST_DATE = 6;
const LONGEST_NAME = 3;

const has = (cues: readonly DeathCue[], ...roles: DeathCue["role"][]) => cues.some(({ role }) => roles.includes(role));
const rest = ({ tagged: { tokens }, last }: Claim) => tokens.text.slice(tokens.ends[last], tokens.ends[last] + 60);
const isAtDeathbed = (claim: Claim) => CLOCK.test(rest(claim)) || has([...claim.before, ...claim.after], "deathbed");

function between(cues: readonly DeathCue[], from: number, to: number): DeathCue[] {
  const start = firstWhere(cues.length, (at) => cues[at].first >= from);
  return cues.slice(
    start,
    firstWhere(cues.length, (at) => cues[at].last > to),
  );
}

/** Whose the verb is, unless plainly another's. It is `implied` in "she arrested and died", and `opens` "Died at home". */
function subjectOf({ first, before, sentence, tagged: { tokens } }: Claim) {
  let at = first - 1;
  const cueAt = (token: number) => before.find(({ last }) => last === token);
  for (let cue = cueAt(at); cue?.role === "filler" || cue?.role === "unsure"; cue = cueAt(at)) at = cue.first - 1;
  if (at < sentence.bodyToken || (tokens.hashes[at] === COLON && tokens.flags[at - 1] & NUMBER)) return "opens";
  const end = at;
  while (at > end - LONGEST_NAME && at >= sentence.firstToken && tokens.flags[at] & CAPITALISED && !cueAt(at)) at--;
  const role = cueAt(at)?.role;
  // "Patient Ann Lee died", but not "PATIENT REPORTS DOG DIED".
  const isName = tokens.flags.subarray(at + 1, end + 1).every((flag) => !(flag & UPPER_CASE));
  if (!isName) return role === "he" || role === "she" ? "name" : undefined;
  if (role === "patient") return "patient";
  if (role === "he" || role === "she") return role === "he" ? "male" : "female";
  if (at < end) return role === "other" ? undefined : "name";
  return role === "joins" ? "implied" : undefined;
}

/** Whether the verb is used as of a person: not so in "patient expired samples" or "patient passed a stone". */
function isVerbOfDeath(claim: Claim): boolean {
  const { role, last, before, after, sentence, tagged } = claim;
  if (role === "died" || role === "may have died") return true;
  const runsOn = last < sentence.lastToken && (tagged.tokens.flags[last + 1] & (WORD | LINE_START)) === WORD;
  const isWhole = !runsOn || after.some((cue) => cue.first === last + 1 && cue.role === "follows");
  if (role === "expired") return isWhole || TIME_OR_DATE.test(rest(claim));
  const isFirstThing = CLOCK.test(rest(claim)) && before[0]?.first === sentence.bodyToken;
  return isWhole && (isFirstThing || has([...before, ...after], "deathbed"));
}

/** Whether someone else has been named, of whom a statement with no subject, or with only a pronoun, may be. */
function mayBeOthers(
  { tagged, sentence, cues, first }: Claim,
  sex?: "female" | "male",
  reach = FURTHEST_PERSON,
): boolean {
  const { sentences, tokens } = tagged;
  const from = Math.min(sentence.firstToken, first - reach);
  const others = between(cues, from, first - 1).filter(isOtherPerson);
  const last = others.findLast((other) => !sex || (other.sex ?? sex) === sex);
  if (!last || last.first >= sentence.firstToken) return last !== undefined;
  // A new heading, or the patient as subject, ends what was said of a relative.
  const isSameSection =
    sentences[sentenceAt(sentences, tokens.starts[last.first])].headingSentence === sentence.headingSentence;
  const isResumed = has(between(cues, last.last, first), "patient");
  return isSameSection && !isResumed;
}

function hasAnswer({ last, tagged: { tokens }, cues }: Claim): boolean {
  let at = last + 1;
  if (tokens.hashes[at] !== COLON && tokens.flags[last] & WORD) return /^(?:was|is)$/i.test(tokenText(tokens, at));
  while (tokens.hashes[at] === COLON || tokens.hashes[at] === COMMA) at++;
  return (
    at < tokens.count && !isNextLabel(tokens, at) && !cues.some(({ first, role }) => first === at && role === "blank")
  );
}

function isNextLabel({ flags, text, starts }: Tokens, at: number): boolean {
  return (flags[at] & LINE_START) !== 0 && /^[^\n\d]{1,30}:/.test(text.slice(starts[at], starts[at] + 32));
}

/** "Father: died at 60", and the donor's or the fetus's time of death. */
function isOutOfPlace(claim: Claim): boolean {
  const { section } = claim.sentence;
  const isHistory = section === "family history" || section === "social history";
  return (
    (isHistory && !CLOCK.test(rest(claim))) ||
    has(between(claim.cues, claim.first - FURTHEST_PERSON, claim.last + FURTHEST_PERSON), "not own")
  );
}

const livesOn = ({ cues, last }: Claim) => cues.some((cue) => cue.first > last && isSignOfLife(cue));

/** "Time of death 03:15", "Disposition: expired" and "autopsy report" name nobody. */
function weighRecord(claim: Claim): Certainty {
  const { role, first, last, cues, before, after, tagged } = claim;
  if (role === "time label" ? !TIME_OR_DATE.test(rest(claim)) : role === "label" && !hasAnswer(claim)) return undefined;
  if (
    isOutOfPlace(claim) ||
    has(before, "speaks") ||
    after.some((cue) => isOtherPerson(cue) && cue.first <= last + LONGEST_NAME)
  )
    return undefined;
  if (mayBeOthers(claim))
    return !livesOn(claim) && (role === "time label" || isAtDeathbed(claim)) ? "doubtful" : undefined;
  // "TOD" is also the time of day, and a name.
  const isShortForm = role === "time label" && first === last;
  if (isShortForm && !(tagged.tokens.flags[first] & UPPER_CASE)) return undefined;
  if (role === "hint" || (isShortForm && !has(cues, "deathbed")))
    return cues.some(isSignOfLife) ? undefined : "doubtful";
  // A death summary goes on to tell how the patient presented.
  return role === "label" && livesOn(claim) ? "doubtful" : "firm";
}

function weighVerb(claim: Claim): Certainty {
  const { role, first, sentence, cues, before, tagged } = claim;
  const subject = subjectOf(claim);
  if (!subject || !isVerbOfDeath(claim)) return undefined;
  if (subject === "patient") return "firm";
  const sex = subject === "female" || subject === "male" ? subject : undefined;
  if (isOutOfPlace(claim) || (sex && (findSex(tagged.note.text)?.sex ?? sex) !== sex)) return undefined;
  const isTimed = CLOCK.test(rest(claim));
  if (mayBeOthers(claim, sex)) return isTimed && !livesOn(claim) ? "doubtful" : undefined;
  // After "spoke with his wife", the "she reports" may be hers.
  const hasWitness = (from: number) => between(cues, from, first).some(({ isWitness }) => isWitness);
  const isNews = sex !== undefined && hasWitness(first - FURTHEST_PERSON);
  if (has(before, "speaks")) return isNews ? "doubtful" : undefined;
  if (sex && hasWitness(sentence.firstToken)) return "firm";
  if (livesOn(claim)) return isNews || (isTimed && subject !== "name") ? "doubtful" : undefined;
  if (sex) return !isTimed && mayBeOthers(claim, sex, 3 * FURTHEST_PERSON) ? "doubtful" : "firm";

  const isPlain = role === "died" || role === "may have died";
  if (subject === "name") return isPlain || isAtDeathbed(claim) ? "doubtful" : undefined;
  if (isAtDeathbed(claim)) return "firm";
  if (isPlain) return subject === "opens" || has(before, "patient", "he", "she", "person") ? "firm" : "doubtful";
  return subject === "opens" && /^deceased$/i.test(tokenText(tagged.tokens, first)) ? "doubtful" : undefined;
}

function weigh(claim: Claim): Certainty {
  const { role, first, last, before, after, cues, tagged } = claim;
  const { text, starts } = tagged.tokens;
  if (EMPTY_BOX.test(text.slice(Math.max(0, starts[first] - 6), starts[first]))) return undefined;
  // "He could not be weaned, and died" has a clause of its own, but "if he worsened and died" has not.
  const clause = before.slice(before.findLastIndex((cue) => cue.role === "joins") + 1);
  const isSupposed = has(clause, "unreal") || has(before, "supposed");
  if (isSupposed || has([...before, ...after], "taken back") || has(after, "revived")) return undefined;
  const certainty = VERBS.has(role) ? weighVerb(claim) : weighRecord(claim);
  const later = cues.filter((cue) => cue.first > last);
  const isUndone =
    has(later, "taken back") || later.some((cue) => cue.role === "revived" && cue.first - last < FURTHEST_PERSON / 2);
  const isUnsure = role === "may have died" || has(clause, "unsure") || has([...clause, ...after], "unconfirmed");
  const mayBeNotOwn = !VERBS.has(role) && has(cues, "not own");
  return certainty && (isUndone || isUnsure || mayBeNotOwn) ? "doubtful" : certainty;
}

function findWords(tokens: Tokens): Pick<Claim, "role" | "first" | "last">[] {
  const { hashes, count, text, ends } = tokens;
  const found = [];
  for (let key = 0, first = 0; key < count; key++) {
    if (!KEYS.has(hashes[key])) continue;
    for (first = Math.max(first, key - LONGEST_PHRASE); first <= key; first++) {
      const phrase = WORDS.longestAt(tokens, first);
      if (!phrase) continue;
      const [[role], last] = [phrase.values, phrase.lastToken];
      // Most that "passed" are a surgeon's instruments, and not worth the search for cues.
      const isIdle = role === "passed" && !MAY_BE_DEATHBED.test(text.slice(ends[last], ends[last] + 20));
      const isOfRelative = VERBS.has(role) && PEOPLE.has(hashes[first - 1]);
      if (role !== "nothing" && !isIdle && !isOfRelative) found.push({ role, first, last });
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
  for (const { role, first, last } of findWords(tokens)) {
    const sentence = sentences[sentenceAt(sentences, tokens.starts[first])];
    if (isForeign(tagged, sentence)) continue;
    cues ??= deathCues(tokens);
    const [before, after] = [
      between(cues, sentence.firstToken, first - 1),
      between(cues, last + 1, sentence.lastToken),
    ];
    const certainty = weigh({ role, first, last, tagged, sentence, cues, before, after });
    if (!certainty || (certainty === "doubtful" && found?.isFirm)) continue;
    const date = findDates(tokens, sentence, anchorOf(note)).find(
      ({ firstToken, latest }) => Number.isFinite(latest) && firstToken > last && firstToken <= last + FURTHEST_DATE,
    );
    const latest = date?.latest ?? (found?.isFirm ? found.latest : undefined);
    found = {
      start: sentence.start,
      end: Math.max(sentence.end, tokens.ends[last]),
      isFirm: certainty === "firm",
      latest,
    };
  }
  return found;
}

// What the words around a mention say of its time, where they give it no date.

import { DAYS_IN } from "../../text/day.js";
import { firstWhere } from "../../text/first-where.js";
import { COMMA, HYPHEN } from "../../text/marks.js";
import { hashOf, NUMBER, type Tokens, tokenSpanOf, tokenText } from "../../text/tokenize.js";
import { type Cue, cueOf, type Mention, type TaggedNote } from "../mention.js";
import { clauseOf, hasRole, mentionsFrom, roleBefore } from "../qualifiers.js";
import { anchorOf, findDates } from "../values/find-dates.js";

export interface TimeSigns {
  /** "Acute", "new". */
  isFresh: boolean;
  /** Named to explain something else, or only followed up: "dementia from his stroke". It may be new or old. */
  isCause: boolean;
  /** "Presents with", "complains of". */
  isPresented: boolean;
  /** "Was found to have", "sustained". */
  befell: boolean;
  /** "Diagnosed years ago". */
  isDiagnosis: boolean;
  /** Of a time that is over, or known by what it left: "as a student", "cholecystectomy clips". */
  isBygone: boolean;
  /** An infarct that a scan or tracing shows may be of any age. */
  mayBeScar: boolean;
  /** "POD 2 s/p colectomy". */
  isOperatedNow: boolean;
  /** What a past procedure was for: "s/p thyroidectomy for carcinoma", "carcinoma s/p radiation". */
  wasTreated: boolean;
  /** Past only by a heading or "history of", and not by a date or a word such as "former". */
  isBackground: boolean;
  /** Its date is counted from the day of writing: "yesterday". */
  hasRelativeDate: boolean;
  /** "A draining wound". */
  isOpen: boolean;
  /** "Used to have diabetes". */
  isNoMore: boolean;
  /** "On dialysis", "began in 2022 and persists". */
  goesOn: boolean;
  /** Its date is that of its onset: "pain that started in May". */
  hasOnset: boolean;
  /** Its clause is in the past tense. */
  isTold: boolean;
  /** "Had several episodes of pyelonephritis". */
  cameAndWent: boolean;
  /** "Her only seizure", "none since". */
  isLast: boolean;
  /** "The pregnancy was uneventful". */
  isToldPast: boolean;
  /** It would be on a list of diagnoses however old, as a stroke is. */
  staysListed: boolean;
  /** Under "Secondary diagnoses", or the "Diagnosis" column of a problem list. */
  isBesides: boolean;
  /** Under "Admitting diagnosis". */
  isOnAdmission: boolean;
  /** Under "Clinical indication". */
  isIndication: boolean;
  /** Its date may be that of a visit: "seen on 3 May for ...", "... today". */
  mayBeDayOfVisit: boolean;
  /** "History of" or "follow-up" stands before it. */
  followsHistory: boolean;
  /** Its sentence is the first under its heading that names anything. */
  leadsSection: boolean;
}

const WHICH = hashOf("which");
const CALENDAR_DATE = /\d[/.-]\d|\d{4}/;
const FRESH_REACH = 4;
const MOST_FILLERS = 4;
const TREATMENT_REACH = 6;
const BYGONE_REACH = 12;

/** Whether a phrase with this role leads to the mention, past articles and sides. */
function isLedBy(tokens: Tokens, role: string, { firstToken }: Mention, floor: number): boolean {
  for (let next = firstToken, skipped = 0; next > floor && skipped <= MOST_FILLERS; skipped++) {
    if (roleBefore(tokens, role, next) >= floor) return true;
    next = roleBefore(tokens, "filler", next);
  }
  return false;
}

/** The first token of the cue that gave a mention this attribute, or -1. */
function tokenOfCue(mention: Mention, wanted: Cue["attribute"], tokens: Tokens): number {
  return cueOf(tokens, mention, wanted)?.firstToken ?? -1;
}

/** The tokens of a mention's item in a list, up to `reach` on either side. */
function itemOf({ hashes }: Tokens, mention: Mention, [floor, ceiling]: [number, number], reach: number) {
  let { firstToken: first, lastToken: last } = mention;
  while (first > Math.max(floor, mention.firstToken - reach) && hashes[first - 1] !== COMMA) first--;
  // "Her embolism, which happened at college".
  const breaksAt = (at: number) => hashes[at] === COMMA && hashes[at + 1] !== WHICH;
  while (last < Math.min(ceiling, mention.lastToken + reach) && !breaksAt(last + 1)) last++;
  return [first, last];
}

/** "As a student", "years back", "when she was 14". */
export function isLongAgo(tokens: Tokens, first: number, last: number): boolean {
  for (let at = first; at <= last; at++) {
    if (!(tokens.flags[at] & NUMBER)) continue;
    const isYears = hasRole(tokens, "at", at - 1) && hasRole(tokens, "years", at + 1);
    if (isYears || (roleBefore(tokens, "aged", at) >= 0 && !hasRole(tokens, "weeks", at + 1))) return true;
  }
  return hasRole(tokens, "long ago", first, last);
}

/** "A man with CAD and MI presents with a cough". */
function introducesPatient(
  tokens: Tokens,
  { firstToken, lastToken }: Mention,
  [first, last]: [number, number],
): boolean {
  const comes = (from: number, to: number) =>
    ["now", "arrives", "here"].some((role) => hasRole(tokens, role, from, to));
  return hasRole(tokens, "with", first, firstToken) && !comes(first, firstToken) && comes(lastToken + 1, last);
}

function leadsSection({ sentence }: Mention, { sentences, mentions }: TaggedNote): boolean {
  const heading = sentences[sentences[sentence].headingSentence];
  const first = heading && mentions[firstWhere(mentions.length, (at) => mentions[at].firstToken >= heading.bodyToken)];
  return first?.sentence === sentence;
}

function wasTreated(mention: Mention, tagged: TaggedNote, [first, last]: [number, number]): boolean {
  const { firstToken, lastToken } = mention;
  const { tokens, sentences, note } = tagged;
  const isTreated = hasRole(tokens, "treated by", lastToken + 1, Math.min(last, lastToken + 2));
  if (isTreated) {
    const anchor = anchorOf(note);
    const [date] = findDates(
      tokens,
      { ...sentences[mention.sentence], firstToken: lastToken, lastToken: last },
      anchor,
    );
    if (date) return date.latest < anchor.today - DAYS_IN.year;
  }
  const near = mentionsFrom(
    tagged,
    Math.max(first, firstToken - TREATMENT_REACH),
    Math.min(last, lastToken + TREATMENT_REACH),
  );
  return near.some(
    (other) =>
      other.concept?.group === "procedure" &&
      other.historical &&
      (other.firstToken > lastToken ? isTreated : hasRole(tokens, "for", other.lastToken + 1, firstToken - 1)),
  );
}

export function isTold(mention: Mention, tagged: TaggedNote): boolean {
  const { tokens } = tagged;
  const [first, last] = clauseOf(mention, tagged);
  return hasRole(tokens, "past tense", first, last) && !hasRole(tokens, "present tense", first, mention.firstToken);
}

export function readTimeSigns(mention: Mention, tagged: TaggedNote): TimeSigns {
  const { tokens, sentences } = tagged;
  const { firstToken, lastToken, date } = mention;
  const clause = clauseOf(mention, tagged);
  const [first, last] = itemOf(tokens, mention, clause, BYGONE_REACH);
  const pastCue = tokenOfCue(mention, "historical", tokens);
  const { section, headingSentence } = sentences[mention.sentence];
  const heading = sentences[headingSentence];
  const isOn = isLedBy(tokens, "kept on", mention, first) && !hasRole(tokens, "was on", first, firstToken);
  const dateToken = date ? tokenSpanOf(tokens, date).firstToken : -1;
  const afterDate = Math.max(clause[0], dateToken < firstToken ? dateToken : 0);
  const isScarName =
    hasRole(tokens, "may be scar", lastToken) && !hasRole(tokens, "no scar", firstToken - 1, lastToken);
  const isOver = hasRole(tokens, "over", lastToken + 1, last);
  const told = isTold(mention, tagged);
  let lead = firstToken;
  while (lead > Math.max(first, firstToken - FRESH_REACH) && !hasRole(tokens, "apart", lead - 1)) lead--;
  return {
    isFresh: hasRole(tokens, "fresh", lead, lastToken),
    isCause:
      isLedBy(tokens, "cause", mention, first) ||
      hasRole(tokens, "stale", lead, firstToken - 1) ||
      hasRole(tokens, "kept up", lastToken + 1, Math.min(clause[1], lastToken + FRESH_REACH)) ||
      introducesPatient(tokens, mention, clause),
    mayBeDayOfVisit:
      date !== undefined &&
      !hasRole(tokens, "counts from", dateToken, tokenSpanOf(tokens, date).lastToken + 1) &&
      (dateToken < firstToken || hasRole(tokens, "now", dateToken)),
    followsHistory: ["background", "followed up"].some((role) => hasRole(tokens, role, afterDate, firstToken - 1)),
    leadsSection: leadsSection(mention, tagged),
    // The "new" of "new patient with stroke" is a cue too, and `isFresh` has weighed it.
    isPresented: mention.status === "active" && !hasRole(tokens, "fresh", tokenOfCue(mention, "status", tokens)),
    befell: isLedBy(tokens, "befell", mention, first),
    isDiagnosis: hasRole(tokens, "diagnosed", first, last),
    isBygone:
      isLedBy(tokens, "left by", mention, first) ||
      hasRole(tokens, "mark", lastToken + 1, Math.min(last, lastToken + 1)) ||
      (mention.historical && hasRole(tokens, "mended", lastToken + 1, Math.min(last, lastToken + 1))) ||
      isOver ||
      isLongAgo(tokens, first, last),
    mayBeScar: isScarName && (section === "studies" || hasRole(tokens, "scanned", clause[0], firstToken)),
    isOperatedNow: hasRole(tokens, "after operation", ...clause),
    wasTreated: wasTreated(mention, tagged, clause),
    isBackground:
      pastCue === heading?.firstToken ||
      hasRole(tokens, "background", pastCue) ||
      (section === "past history" && pastCue === dateToken),
    hasRelativeDate: date !== undefined && !CALENDAR_DATE.test(tagged.note.text.slice(date.start, date.end)),
    isOpen: hasRole(tokens, "open", ...clause),
    isNoMore: isOver || hasRole(tokens, "no more", pastCue),
    goesOn:
      mention.concept?.group === "procedure"
        ? isOn || hasRole(tokens, "depends", lastToken, Math.min(last, lastToken + 2))
        : !isOver &&
          (hasRole(tokens, "persists", lastToken + 1, Math.min(last, lastToken + 1)) ||
            hasRole(tokens, "lingers", lastToken + 1, last)),
    hasOnset:
      dateToken > lastToken &&
      (hasRole(tokens, "onset", lastToken + 1, dateToken) || hasRole(tokens, "lasting", dateToken - 1)),
    isTold: told,
    cameAndWent: told && isLedBy(tokens, "episodes", mention, first),
    // "Her last seizure", unlike "a fracture in 2005, seen last week".
    isLast:
      hasRole(tokens, "sole", first, mention.firstToken - 1) ||
      hasRole(tokens, "none since", first, clause[1] + FRESH_REACH),
    isToldPast: hasRole(tokens, "told past", lastToken + 1),
    staysListed: isScarName,
    isOnAdmission: heading !== undefined && hasRole(tokens, "admitting", heading.firstToken, heading.bodyToken - 1),
    isIndication: heading !== undefined && hasRole(tokens, "indication", heading.firstToken, heading.bodyToken - 1),
    isBesides:
      heading !== undefined &&
      (hasRole(tokens, "besides", heading.firstToken, heading.bodyToken - 1) ||
        roleBefore(tokens, "besides", heading.firstToken) >= 0),
  };
}

const LONGEST_PREGNANCY_WEEKS = 43;

/** The weeks of "pregnant, 31 weeks today". */
export function readWeeks(mention: Mention, tagged: TaggedNote): number | undefined {
  const { tokens } = tagged;
  const [first, last] = clauseOf(mention, tagged);
  for (let at = first; at < last; at++) {
    const unit = tokens.hashes[at + 1] === HYPHEN ? at + 2 : at + 1;
    if (!(tokens.flags[at] & NUMBER) || !hasRole(tokens, "weeks", unit)) continue;
    const weeks = Number(tokenText(tokens, at));
    if (weeks <= LONGEST_PREGNANCY_WEEKS) return weeks;
  }
  return undefined;
}

import { readNumber } from "../../text/read-number.js";
import type { Span } from "../../text/span.js";
import { tokenize } from "../../text/tokenize.js";
import { wordsForPeople } from "../words-for-people.js";
import { anyOf } from "./value-words.js";

export interface StatedAge extends Span {
  /** Completed years: an infant's is a fraction. */
  years: number;
  /** How much older than `years` the patient may be: a year, or a month for "3-month-old". */
  precision: number;
}

export interface StatedSex extends Span {
  sex: "female" | "male";
}

const RELATIVE = new RegExp(`\\b(?:${wordsForPeople().join("|")}|${anyOf("relative")}|grand\\w+)s?\\b`, "i");
/** "A 34-year-old mother of two" is the patient. */
const PARENT_OF = /^ (?:\w+ )?\w+ther of (?:\d|two|three|four|five|six|one)/;
const ENDS_AGE_PHRASE = new RegExp(`[.,\\n]|\\b${anyOf("ends age")}\\b`);
const MAY_BE_PATIENT = new RegExp(`\\b${anyOf("young patient")}\\b`);
const PAST_AGE = new RegExp(
  String.raw`(?:\b${anyOf("past age")}(?: ${anyOf("hedge")})?\s+|\d ?(?:to|or|and) |[<>≤≥] ?)$`,
  "i",
);
const ANOTHERS_AGE = new RegExp(String.raw`\b${anyOf("another's age")} (?:\w+ )?$`, "i");
/** "Born at term by cesarean to a healthy, 29-year-old". */
const MOTHERS_AGE = new RegExp(String.raw`\b${anyOf("born")}\b[^.\n]*\bto (?:an? (?:[a-z-]+,? ){0,3})?$`, "i");
const OBSTETRIC = new RegExp(String.raw`\b(?:${anyOf("obstetric")}\b|G\d+ ?P\d)`, "i");
const NEWBORNS_NOTE = new RegExp(String.raw`\b${anyOf("newborn's note")}\b`, "i");
const OTHER_AGE = new RegExp(String.raw`\b${anyOf("other age")} $`, "i");
const AGED_THING = new RegExp(String.raw`^ (?:(?!(?:with|who|has|had|for)\b)\w+ ){0,2}?${anyOf("aged thing")}\b`, "i");
const PERSON = anyOf("female", "male", "person");
const NAMES_PERSON = new RegExp(String.raw`\b${PERSON}\b`, "i");
const DASH = "[ \\-‐‑–]";
const OLD = new RegExp(`(?:year|month|week|day)s?${DASH}old`, "i");
const AGE_IN_WORDS = new RegExp(
  String.raw`\b(?<!hundred (?:and )?)((?:[a-z]+ty[ -])?[a-z]{3,9})${DASH}(year|month|week|day)s?${DASH}old(?=[^.\n]{0,30}\b(?:${PERSON})\b|(?<=\bis an? \S+) )`,
  "gi",
);
/** In "5-year, 3-month-old" and "2-1/2-year-old", the first number is the age. */
const AND_MORE = String.raw`(?:${DASH}+(?:1/2|½|and${DASH}a${DASH}half)|\.\d)?`;
const AND_MONTHS = String.raw`(?:[ ,-]*(?:and )?\d\d?${DASH}*(?:month|mo)s?)?`;
const AGES = [
  new RegExp(
    String.raw`(?<![\d./])(\d{1,3})${AND_MORE}${DASH}*(?:(year|yr|month|mo|week|wk|day|m(?=[./]o\b))s?(?:\.?${AND_MONTHS}${DASH}*(?:old|of age)\b|[./]o\b\.?)|(?:y\.?[ /]?o\b\.?|y/?o[mf]\b))`,
    "gi",
  ),
  /\bage(?:\/(?:sex|gender))?(?: ?:,? *| ?\.{3,} *|(?<=\b(?:his|her|patient's|current) age) is )(\d{1,3})\b(?! ?(?:[-–+]|to) ?\d) *(year|yr|month|mo|week|wk|day)?/gi,
  /(\d{2})(?<=(?:^|\n| {2}|, )\d{2}) ?[MF](?=[ ,\r\n]|$)/g,
  // Elsewhere "98F" is a temperature, and "16F" a catheter.
  new RegExp(
    String.raw`(\d{2})(?<=\b(?:(?:${anyOf("age heading")}|a/p): |(?:pt|patient|s?he) is an? )\d{2}) ?[MF](?=[ ,.\r\n]|$)`,
    "gi",
  ),
  AGE_IN_WORDS,
  new RegExp(
    String.raw`\b(?:(?:patient|recipient) is(?: now)?|${PERSON},? aged?) (\d{1,3})(?: (year)s?\b(?! (?:out|post|s/p|status))|(?=[,;]|\.(?!\d)| and | with ))`,
    "gi",
  ),
  // "18 mo M" and "62 years Female" are ages only where they introduce the patient. "A 32 week F" may be pregnant.
  new RegExp(
    String.raw`(\d{1,3})(?<=(?:^|\n|\bis an? )\d+)(?!(?<=\d\d) ?w(?:ee)?ks? ) ?(year|yr|month|mo|week|wk|day|d(?=[./]o\b))s?(?:[./]o\.?)?(?= (?:${PERSON}\b|[MF] (?:with|w/|here|p/w|presents)))`,
    "gi",
  ),
];
const YEARS_IN: Record<string, number> = { m: 1 / 12, w: 1 / 52, d: 1 / 365, y: 1 };
const SEX_AFTER_AGE = new RegExp(
  String.raw`^(?:(?!\b${anyOf("ends sex")}\b)[^.\n]){0,60}?\b(?:(${anyOf("female")}|(?:w|aa|[rl]h)?f)|${anyOf("male")}|(?:w|aa|[rl]h)?m)\b(?![./]\w)`,
  "i",
);
const SEX_LABEL =
  /\b(?<!(?:baby|infant|fetal|fetus|newborn|donor|partner)(?:'s)? )(?:sex|gender) ?: *(?:\d+ *\/? *)?(?:(f(?:emale)?)|m(?:ale)?)\b/i;
const PRONOUN = /\b(?:(she|her|mrs)|he|his|him|mr(?=\. ))\b/gi;
/** Pronouns show the sex only when nearly all agree, since some are the doctor's or a relative's. */
const PRONOUN_SHARE = 0.85;
const FEWEST_PRONOUNS = 3;

/** Whether an age is another person's, a thing's, or the patient's at another time. */
function isOtherAge(text: string, start: number, end: number): boolean {
  // A colon ends what came before, unless it is a label's: "Father: 67 years old".
  const before =
    text
      .slice(Math.max(0, start - 40), start)
      .split(/[.\n]|:(?!\W*$)/)
      .at(-1) ?? "";
  const after = text.slice(end, end + 24).split(ENDS_AGE_PHRASE)[0];
  const isPerson = NAMES_PERSON.test(after);
  return (
    RELATIVE.test(before.slice(-30)) ||
    (RELATIVE.test(after.replace(MAY_BE_PATIENT, "")) && !PARENT_OF.test(text.slice(end, end + 30))) ||
    PAST_AGE.test(before.replace(/patient was $/, "")) ||
    OTHER_AGE.test(before) ||
    MOTHERS_AGE.test(text.slice(Math.max(0, start - 120), start)) ||
    (ANOTHERS_AGE.test(before) &&
      !/^age/i.test(text.slice(start, end)) &&
      !/\bpatient\b/.test(after) &&
      !(isPerson && /with an? $/.test(before))) ||
    (AGED_THING.test(text.slice(end, end + 30)) && !isPerson)
  );
}

/** In a newborn's note, the age of a gravida is the mother's, unless she is called the patient. */
function isMothersAge(text: string, { start, end }: Span): boolean {
  const near = text.slice(Math.max(0, start - 40), end + 40);
  return OBSTETRIC.test(near) && !/\b(?:patient|pt)\b/i.test(near) && NEWBORNS_NOTE.test(text);
}

/** The first age that a note gives for the patient. */
export function findAge(text: string): StatedAge | undefined {
  for (const pattern of AGES) {
    // Tried at every word, this one costs as much as all the others.
    if (pattern === AGE_IN_WORDS && !OLD.test(text)) continue;
    for (const match of text.matchAll(pattern)) {
      const span = { start: match.index, end: match.index + match[0].length };
      const precision = YEARS_IN[match[2]?.[0].toLowerCase() ?? "y"];
      const years = (readNumber(tokenize(match[1]), 0)?.value ?? Number.NaN) * precision;
      if (years > 1 && isMothersAge(text, span)) continue;
      if (years <= 120 && !isOtherAge(text, span.start, span.end)) return { ...span, years, precision };
    }
  }
  return undefined;
}

/** The patient's sex by a label, the words after the age, or else the note's pronouns. */
export function findSex(text: string): StatedSex | undefined {
  const sexOf = (match: RegExpExecArray) => (match[1] ? "female" : "male");
  const label = SEX_LABEL.exec(text);
  if (label) return { start: label.index, end: label.index + label[0].length, sex: sexOf(label) };
  const age = findAge(text);
  if (age) {
    const letter = /(?:o|\d ?)([mf])$/i.exec(text.slice(age.start, age.end))?.[1].toLowerCase();
    if (letter) return { start: age.start, end: age.end, sex: letter === "f" ? "female" : "male" };
    const word = SEX_AFTER_AGE.exec(text.slice(age.end, age.end + 80));
    if (word) return { start: age.start, end: age.end + word[0].length, sex: sexOf(word) };
  }
  const pronouns = [...text.matchAll(PRONOUN)];
  for (const sex of ["female", "male"] as const) {
    const agreeing = pronouns.filter((pronoun) => sexOf(pronoun) === sex);
    if (agreeing.length >= Math.max(FEWEST_PRONOUNS, PRONOUN_SHARE * pronouns.length)) {
      return { start: agreeing[0].index, end: agreeing[0].index + agreeing[0][0].length, sex };
    }
  }
  return undefined;
}

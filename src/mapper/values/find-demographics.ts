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
const ENDS_AGE_PHRASE = new RegExp(`[.,\\n]|\\b${anyOf("ends age")}\\b`);
const MAY_BE_PATIENT = new RegExp(`\\b${anyOf("young patient")}\\b`);
const PAST_AGE = new RegExp(`\\b${anyOf("past age")}\\s+$`, "i");
const OLD = /(?:year|month|week|day)s?[ -]old/i;
const AGE_IN_WORDS = new RegExp(
  String.raw`\b(?<!hundred (?:and )?)((?:[a-z]+ty[ -])?[a-z]{3,9})[ -](year|month|week|day)s?[ -]old(?=[^.\n]{0,30}\b(?:${anyOf("female", "male", "person")})\b)`,
  "gi",
);
const AGES = [
  /(?<![\d.])(\d{1,3})[ -]*(?:(year|yr|month|mo|week|wk|day)s?\.?[ -]*(?:old|of age)\b|(?:y\.?[ /]?o\b\.?|yo[mf]\b))/gi,
  /\bage(?:\/sex)? ?: *(\d{1,3})\b *(year|yr|month|mo|week|wk|day)?/gi,
  /(\d{2})(?<=(?:^|\n| {2}|, )\d{2}) ?[MF](?=[ ,\r\n]|$)/g,
  // Elsewhere "98F" is a temperature, and "16F" a catheter.
  new RegExp(
    String.raw`(\d{2})(?<=\b(?:(?:${anyOf("age heading")}|a/p): |(?:pt|patient|s?he) is an? )\d{2}) ?[MF](?=[ ,.\r\n]|$)`,
    "gi",
  ),
  AGE_IN_WORDS,
];
const YEARS_IN: Record<string, number> = { m: 1 / 12, w: 1 / 52, d: 1 / 365, y: 1 };
const SEX_AFTER_AGE = new RegExp(
  String.raw`^[^.\n]{0,60}?\b(?:(${anyOf("female")}|w?f)|${anyOf("male")}|w?m)\b(?![./]\w)`,
  "i",
);
const SEX_LABEL = /\b(?:sex|gender) ?: *(?:\d+ *\/? *)?(?:(f(?:emale)?)|m(?:ale)?)\b/i;
const PRONOUN = /\b(?:(she|her)|he|his|him)\b/gi;
/** Pronouns show the sex only when nearly all agree, since some are the doctor's or a relative's. */
const PRONOUN_SHARE = 0.85;
const FEWEST_PRONOUNS = 3;

function isOfRelative(text: string, start: number, end: number): boolean {
  const before =
    text
      .slice(Math.max(0, start - 30), start)
      .split(/[.\n:]/)
      .at(-1) ?? "";
  const after = text.slice(end, end + 24).split(ENDS_AGE_PHRASE)[0];
  return (
    RELATIVE.test(before) ||
    RELATIVE.test(after.replace(MAY_BE_PATIENT, "")) ||
    PAST_AGE.test(before.replace(/patient was $/, ""))
  );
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
      if (years <= 120 && !isOfRelative(text, span.start, span.end)) return { ...span, years, precision };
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
    const letter = /(?:yo|\d ?)([mf])$/i.exec(text.slice(age.start, age.end))?.[1].toLowerCase();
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

import { RefusedError } from "./errors.js";
import { LIMITS, over } from "./limits.js";

const tooMany = () => new RefusedError(`the choices in braces come to ${over(LIMITS.phrases)}.`);

/** "{alcohol,EtOH} abuse" stands for two phrases. A choice may be empty, and `\,` is a real comma. */
export function expandChoices(phrase: string): string[] {
  let phrases = [""];
  const parts = phrase.split(/[{}]/);
  for (let position = 0; position < parts.length; position++) {
    const written = position % 2 === 1 ? parts[position].split(/(?<!\\),/) : [parts[position]];
    if (phrases.length * written.length > LIMITS.phrases.most) throw tooMany();
    const choices = parts[position].includes("\\") ? written.map((choice) => choice.replaceAll("\\,", ",")) : written;
    // Thousands of phrases are written out at each start, and `flatMap` is several times slower than this.
    const longer: string[] = [];
    for (const start of phrases) for (const choice of choices) longer.push(start + choice);
    phrases = longer;
  }
  return phrases.map((expanded) => expanded.replace(/ {2,}/g, " ").trim());
}

/** `expandChoices` for the phrases of one user's file, which share the limit. */
export function createExpander(): (phrase: string) => string[] {
  let count = 0;
  return (phrase) => {
    const phrases = expandChoices(phrase);
    count += phrases.length;
    if (count > LIMITS.phrases.most) throw tooMany();
    return phrases;
  };
}

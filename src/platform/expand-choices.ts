import { RefusedError } from "./errors.js";
import { LIMITS, over } from "./limits.js";

const tooMany = () => new RefusedError(`the choices in braces come to ${over(LIMITS.phrases)}.`);

/** "{alcohol,EtOH} abuse" stands for two phrases. A choice may be empty, and `\,` is a real comma. */
export function expandChoices(phrase: string): string[] {
  let phrases = [""];
  for (const [position, part] of phrase.split(/[{}]/).entries()) {
    const choices = position % 2 === 1 ? part.split(/(?<!\\),/) : [part];
    if (phrases.length * choices.length > LIMITS.phrases.most) throw tooMany();
    phrases = phrases.flatMap((start) => choices.map((choice) => start + choice.replaceAll("\\,", ",")));
  }
  return phrases.map((expanded) => expanded.replace(/ +/g, " ").trim());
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

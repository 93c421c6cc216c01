import { fieldsOf } from "../../../resolvers/fields-of.js";
import { findJson, splitAtBrackets } from "../../../resolvers/find-json.js";
import { objectSchema } from "../../../resolvers/object-schema.js";

const CHOICES = ["yes", "no", "unclear", "not stated"] as const;

type Choice = (typeof CHOICES)[number];

export interface ModelAnswer {
  choice: Choice;
  /** Sentence numbers as the model gave them, real or not. */
  cited: number[];
}

export const ANSWER_SCHEMA = objectSchema({
  sentences: { type: "array", items: { type: "integer" }, maxItems: 5 },
  answer: { type: "string", enum: CHOICES },
});

const SPELLINGS = new Map<string, Choice>([
  ...CHOICES.map((choice) => [choice, choice] as const),
  ["true", "yes"],
  ["false", "no"],
  ["unknown", "unclear"],
  ["not mentioned", "not stated"],
]);

// The choice must stand alone, so that "No doubt she does" is not a no.
const PROSE_CHOICE = new RegExp(
  String.raw`(?:^|\banswer\b(?: is)?)[\s:*"'_-]*(${[...SPELLINGS.keys()].join("|")})[*"'_]*[ \t]*(?:[.,;:!([}\r\n\u2013\u2014]|- |$)`,
  "gi",
);
const LAST_CHOICE = new RegExp(String.raw`(?:^|\banswer\**:[\s*]*)(?:${[...SPELLINGS.keys()].join("|")})$`, "i");
const PROSE_CITATION = /\bsentences?\W{0,6}\d+(?:(?:[ ,]|and)+\d+)*|\[\d+(?:[ ,]+\d+)*\]/gi;

const numbersIn = (text: string): number[] => (text.match(/\d+/g) ?? []).map(Number);

function answerFromJson(value: unknown): ModelAnswer[] {
  if (Array.isArray(value)) {
    const isBare = typeof value[0] === "string";
    return isBare ? answerFromJson({ answer: value[0], sentences: value.slice(1) }) : value.flatMap(answerFromJson);
  }
  const { answer, sentences } = fieldsOf(value);
  const choice = SPELLINGS.get(String(answer).trim().toLowerCase().replace("_", " "));
  // A sentence copied out in place of its number must not have its doses read as citations.
  const cited = [sentences]
    .flat()
    .flatMap((entry) => (/^[\d\s,[\]]+$/.test(String(entry)) ? numbersIn(String(entry)) : []));
  return choice ? [{ choice, cited }] : [];
}

function answersFromProse(text: string): ModelAnswer[] {
  // "The answer is no" may have been going on with "longer clear". Only a choice on its own needs no full stop.
  if (/\p{L}$/u.test(text) && !LAST_CHOICE.test(text)) return [];
  const cited = numbersIn((text.match(PROSE_CITATION) ?? []).join(" "));
  return Array.from(text.matchAll(PROSE_CHOICE), ([, spelling]) => ({
    choice: SPELLINGS.get(spelling.toLowerCase()) ?? "unclear",
    cited,
  }));
}

/** The answer in a reply, as JSON or prose. A reply that gives none, or two that differ, is unusable. */
export function resolveAnswer(reply: string): ModelAnswer | undefined {
  const fromJson = findJson(reply).flatMap(answerFromJson);
  // The words around the JSON may take it back.
  const around = splitAtBrackets(reply)?.between.join("\n") ?? "";
  const answers = fromJson.length > 0 ? [...answersFromProse(around), ...fromJson] : answersFromProse(reply);
  return answers.every(({ choice }) => choice === answers[0].choice) ? answers.at(-1) : undefined;
}

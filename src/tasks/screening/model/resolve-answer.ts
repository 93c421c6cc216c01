import { fieldsOf, findJson, objectSchema, splitAtBrackets } from "../../../models/asking/find-json.js";
import { takesBack } from "../../../models/asking/finished-answer.js";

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

/** Whether a reply may be cut off in its answer: "The answer is no" may begin "not stated", but "Answer: no" is whole. */
function stopsInChoice(reply: string, hasJson: boolean): boolean {
  const [, link, begun] = /\banswer( is\b|\W{0,3}:)\W{0,8}([a-z ]*)$/.exec(reply.toLowerCase()) ?? [];
  if (!link || (begun === "no" && (hasJson || link !== " is"))) return false;
  return [...SPELLINGS.keys()].some((spelling) => spelling !== begun && spelling.startsWith(begun));
}

/** The answer in a reply, as JSON or prose. A reply that gives none, or two that differ, or doubts its own, is unusable. */
export function resolveAnswer(reply: string): ModelAnswer | undefined {
  const fromJson = findJson(reply).flatMap(answerFromJson);
  const hasJson = fromJson.length > 0;
  // The words around the JSON may give another answer.
  const prose = hasJson ? (splitAtBrackets(reply)?.between.join("\n") ?? "") : reply;
  const choices = [...prose.matchAll(PROSE_CHOICE)];
  const fromLast = hasJson ? "" : prose.slice(choices.at(-1)?.index);
  if (stopsInChoice(reply, hasJson) || takesBack(fromLast) || /^[^.!\n]*\?/.test(fromLast)) return undefined;
  const cited = numbersIn((prose.match(PROSE_CITATION) ?? []).join(" "));
  const fromProse = choices.map(([, spelling]) => ({
    choice: SPELLINGS.get(spelling.toLowerCase()) ?? "unclear",
    cited,
  }));
  const answers = [...fromProse, ...fromJson];
  return answers.every(({ choice }) => choice === answers[0].choice) ? answers.at(-1) : undefined;
}

import { askAndResolve, askInParts } from "../../models/asking/ask.js";
import { fieldsOf, findJson, objectSchema, splitAtBrackets } from "../../models/asking/find-json.js";
import { takesBack } from "../../models/asking/finished-answer.js";
import { type ChatModel, ModelError } from "../../models/chat-model.js";
import { defuseText, readPrompt } from "../../models/read-prompt.js";
import type { Passage } from "./drop-repeats.js";
import type { Evidence, Verdict } from "./verdict.js";

const CHOICES = ["yes", "no", "unclear", "not stated"] as const;

type Choice = (typeof CHOICES)[number];

interface ModelAnswer {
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

const quoted = ({ note, start, end }: Evidence): string =>
  defuseText(note.text.slice(start, end).replace(/[\s\u0085]+/g, " "));

/** The sentences, numbered from 1 under their dates. The question goes last, so a server can cache the rest. */
function writePrompt(question: string, passages: readonly Passage[], now: string | undefined): string {
  const lines = passages.flatMap((passage, position) => {
    const { note, lastCopy } = passage;
    const until = lastCopy?.note.date;
    const line = `[${position + 1}] ${quoted(passage)}${until === note.date || !until ? "" : ` (repeated until ${until})`}`;
    if (note === passages[position - 1]?.note) return [line];
    const heading = note.date ? `Record of ${note.date}` : "Undated record";
    return [`${heading}${now && note.date === now ? " (the current time)" : ""}:`, line];
  });
  if (now && passages.at(-1)?.note.date !== now) lines.push(`The current time is ${now}.`);
  return readPrompt("screening-question", { records: lines.join("\n"), question });
}

interface Question {
  text: string;
  /** "Yes" means `not met`. */
  inverted: boolean;
  /** As YYYY-MM-DD. Without it, the date of the last passage's note. */
  now: string | undefined;
  /** Sentences, oldest note first. */
  passages: Passage[];
}

interface ModelDecision extends Pick<Verdict, "verdict" | "reason" | "evidence" | "reply"> {
  /** The text does not address the question. The verdict is then `unknown`. */
  silent: boolean;
}

const MAX_REPLY_TOKENS = 200;

function unknown(reason: string, evidence: Evidence[]): ModelDecision {
  return { verdict: "unknown", reason, evidence, silent: false };
}

const SILENT = { ...unknown("the model found nothing on this in the record", []), silent: true };

function decide({ choice, cited }: ModelAnswer, passages: readonly Passage[], question: Question): ModelDecision {
  const evidence = passages.filter((_, position) => cited.includes(position + 1));
  if (choice === "not stated") return SILENT;
  if (choice === "unclear") return unknown("the model found the record unclear", evidence);
  if (evidence.length === 0) return unknown(`the model answered ${choice}, but quoted nothing from the record`, []);
  const verdict = (choice === "yes") !== question.inverted ? "met" : "not met";
  return { verdict, reason: `the model answered ${choice} to "${question.text}"`, evidence, silent: false };
}

/** Puts one question to a model. What cannot be answered is `failed`; only what must stop the run is thrown. */
export async function askModel(
  question: Question,
  { model, signal }: { model: ChatModel; signal?: AbortSignal },
): Promise<ModelDecision> {
  const now = question.now ?? question.passages.at(-1)?.note.date;

  async function askPart(passages: readonly Passage[], divisible: boolean): Promise<ModelDecision> {
    const request = {
      system: readPrompt("screening-instructions"),
      user: writePrompt(question.text, passages, now),
      schema: ANSWER_SCHEMA,
      maxReplyTokens: MAX_REPLY_TOKENS,
      divisible,
      signal,
    };
    return decide(await askAndResolve(model, request, resolveAnswer), passages, question);
  }

  async function ask(passages: readonly Passage[]): Promise<ModelDecision> {
    const parts = (await askInParts(passages, askPart)).filter((part) => !part.silent);
    if (parts.length <= 1) return parts[0] ?? SILENT;
    const evidence = parts.flatMap((part) => part.evidence);
    const unsettled = unknown("the record was read in parts, which do not give one answer", evidence);
    if (parts.some(({ verdict }) => verdict === "unknown" || verdict !== parts[0].verdict)) return unsettled;
    // Parts that agree may still be wrong together: one drug in each is "no" twice to "two or more drugs?".
    if (evidence.length === passages.length) return unsettled;
    const together = await ask(evidence);
    return together.verdict === parts[0].verdict ? together : unsettled;
  }

  if (question.passages.length === 0) return SILENT;
  try {
    return await ask(question.passages);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return { verdict: "failed", reason: error.message, evidence: [], reply: error.reply?.text, silent: false };
  }
}

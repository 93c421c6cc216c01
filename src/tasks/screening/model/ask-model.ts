import { askAndResolve, askInParts } from "../../../models/asking/ask.js";
import { type ChatModel, ModelError } from "../../../models/chat-model.js";
import { defuseText, readPrompt } from "../../../models/read-prompt.js";
import type { Passage } from "../drop-repeats.js";
import type { Evidence, Verdict } from "../verdict.js";
import { ANSWER_SCHEMA, type ModelAnswer, resolveAnswer } from "./resolve-answer.js";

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

const SILENT: ModelDecision = {
  verdict: "unknown",
  reason: "the model found nothing on this in the record",
  evidence: [],
  silent: true,
};

const unknown = (reason: string, evidence: Evidence[]): ModelDecision => ({
  verdict: "unknown",
  reason,
  evidence,
  silent: false,
});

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

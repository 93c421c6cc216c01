import type { Note } from "../../input/note.js";
import type { Span } from "../../text/span.js";

export const INFERENCE_LABELS = ["entailment", "contradiction", "neutral"] as const;

export type InferenceLabel = (typeof INFERENCE_LABELS)[number];

const MARK = "\nHypothesis: ";

/** A pair travels as one note: the premise as it was, then the hypothesis on a last line. */
export function pairNote(id: string, premise: string, hypothesis: string): Note {
  return { id, patient: id, text: premise + MARK + hypothesis.trim().replace(/\s+/g, " ") };
}

export function splitPair({ text }: Pick<Note, "text">): { premise: Span; hypothesis: Span } | undefined {
  const end = text.trimEnd().length;
  const at = text.lastIndexOf("\n", end - 1);
  const start = at + MARK.length;
  if (at < 0 || start >= end || !text.startsWith(MARK, at)) return undefined;
  return { premise: { start: 0, end: at }, hypothesis: { start, end } };
}

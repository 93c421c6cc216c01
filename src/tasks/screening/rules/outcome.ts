import type { ClinicalEvent, Unread } from "../../../timeline/event.js";
import type { Answer, Evidence } from "../verdict.js";

export interface Outcome {
  answer: Answer;
  /** The answer if what the record never mentions were absent. It stays `unknown` only where evidence is in doubt. */
  ifAbsent: Answer;
  reason: string;
  /** Oldest first. */
  evidence: Evidence[];
  /** The answer holds only if the record shows all there is: "the only MI was years ago". */
  restsOnSilence?: boolean;
  /** What could not be read, and may change the answer. */
  unread?: readonly Unread[];
  /** The outcomes of the rules that this one joins or negates. */
  parts?: readonly Outcome[];
  /** It is `unknown`, and holds a question in words that nobody has answered. No default stands in for that. */
  open?: boolean;
  /** It rests on a model's answer. */
  byModel?: boolean;
  /** This question was put to a model, and the call failed. */
  failed?: boolean;
}

export function outcome(answer: Answer, reason: string, evidence: Evidence[]): Outcome {
  return { answer, ifAbsent: answer, reason, evidence };
}

export function silence(reason: string): Outcome {
  return { answer: "unknown", ifAbsent: "not met", reason, evidence: [] };
}

export function joinOutcomes(answer: Answer, parts: readonly Outcome[]): Outcome {
  const reason = parts.map((part) => part.reason).join("; ");
  const evidence = parts.flatMap((part) => part.evidence);
  return outcome(answer, reason, evidence);
}

/** Whether a default may stand in: all was read, and nothing was found but what agrees with it beyond doubt. */
export function yieldsTo(result: Outcome, fallback: Answer): boolean {
  if (result.answer !== "unknown" || result.open || result.unread?.length) return false;
  return result.evidence.length === 0 || result.ifAbsent === fallback;
}

const FURTHEST_CUE = 60;

/** A mention, widened to take in the cues and date near it. */
export function quote({ mention, source, period }: ClinicalEvent): Evidence {
  const sentence = source.tagged.sentences[mention.sentence];
  const dated = period.words ?? mention.date;
  const spans = [mention, ...(mention.cues ?? []), ...(dated ? [dated] : [])].filter(
    ({ start, end }) =>
      start >= sentence.start &&
      end <= sentence.end &&
      Math.max(mention.start - end, start - mention.end) <= FURTHEST_CUE,
  );
  return {
    note: source.note,
    start: Math.min(...spans.map(({ start }) => start)),
    end: Math.max(...spans.map(({ end }) => end)),
  };
}

export function citing(answer: Answer, reason: string, events: readonly ClinicalEvent[]): Outcome {
  return outcome(answer, reason, events.map(quote));
}

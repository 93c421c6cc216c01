import type { Asker, Question } from "../../engine/create-asker.js";
import { documentEncoding } from "../../engine/encoding/document-encoding.js";
import type { OpenTask } from "../../engine/task.js";
import type { TaggedNote } from "../../mapper/mention.js";
import { defuseText, readPrompt } from "../../models/read-prompt.js";
import type { Span } from "../../text/span.js";
import { INFERENCE_LABELS, type InferenceLabel, splitPair } from "./pair.js";
import { createInferenceRules } from "./rules/create-inference-rules.js";

/** A premise is asked about whole where it can be, since a hypothesis may rest on several of its parts. */
const LONGEST_PREMISE = 12_000;

const WORDINGS: Record<InferenceLabel, RegExp> = {
  entailment: /entail(?:ment|s|ed|ing)?\b/,
  contradiction: /contradict(?:ion|s|ed|ing|ory)?\b/,
  neutral: /neutral(?:ity)?\b/,
};

/** The label that opens the reply, or else the only one that it names. */
function resolveLabel(reply: string): InferenceLabel | undefined {
  const said = reply.toLowerCase().replace(/^\W*(?:answer|label)?\W*/, "");
  const named = INFERENCE_LABELS.filter((label) => WORDINGS[label].test(said));
  const opening = named.find((label) => said.startsWith(label.slice(0, 6)));
  return opening ?? (named.length === 1 && !/\b(?:not?|neither)\b|n't/.test(said) ? named[0] : undefined);
}

const question = (hypothesis: string): Question<InferenceLabel> => ({
  system: readPrompt("inference-instructions"),
  user: (premise) => readPrompt("inference-question", { premise, hypothesis: defuseText(hypothesis) }),
  maxReplyTokens: 16,
  resolve: resolveLabel,
});

async function askModel(ask: Asker, { sentences }: TaggedNote, premise: Span, hypothesis: string) {
  const asked = question(hypothesis);
  if (premise.end <= LONGEST_PREMISE) return ask.around(premise, { before: 0, after: 0 }, asked);
  const own = [...sentences.keys()].filter((at) => sentences[at].start < premise.end);
  // Parts that are each neutral may together not be, so they leave the answer unknown, as parts that disagree do.
  const [label, other] = new Set((await ask.inChunks(asked, own)).filter((each) => each !== "neutral"));
  return other ? undefined : label;
}

export const openTask: OpenTask = (index) => {
  const judge = createInferenceRules(index);
  return {
    hasRules: true,
    encoding: documentEncoding({ isExclusive: true, split: splitPair }),
    async read(tagged, { ask, isCascade }) {
      const { note } = tagged;
      const pair = splitPair(note);
      if (!pair) return [];
      const { premise, hypothesis: target } = pair;
      const hypothesis = note.text.slice(target.start, target.end);
      const ruled =
        !ask || isCascade ? judge({ ...note, text: note.text.slice(0, premise.end) }, hypothesis) : undefined;
      if (ruled || !ask) return [{ value: ruled?.label ?? null, spans: ruled?.spans ?? [], target, source: "rules" }];
      return [
        { value: (await askModel(ask, tagged, premise, hypothesis)) ?? null, spans: [], target, source: "model" },
      ];
    },
  };
};

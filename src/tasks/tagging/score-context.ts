import { type Counts, type PrecisionRecall, precisionRecall, ratio } from "../../evaluation/precision-recall.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import type { Mention } from "../../mapper/mention.js";
import type { Span } from "../../text/span.js";
import { CONTEXT_ATTRIBUTES, type ContextLabels, type LabelledCondition } from "./read-negex-kit.js";

export interface ContextScores {
  conditions: number;
  /** The share of conditions that a mention overlaps. Only these are scored. */
  tagged: number;
  attributes: ({ attribute: string } & Counts & PrecisionRecall)[];
  misses: { line: number; miss: string }[];
}

/** The kit writes the condition in capitals, which tells it from its repeats. */
function locate({ condition, sentence }: LabelledCondition): Span | undefined {
  const words = condition.trim().split(/\s+/);
  const pattern = words.map((word) => word.toUpperCase().replace(/[^\w]/g, "\\$&")).join("\\s+");
  const match = new RegExp(pattern).exec(sentence) ?? new RegExp(pattern, "i").exec(sentence);
  return match ? { start: match.index, end: match.index + match[0].length } : undefined;
}

function mentionOf(labelled: LabelledCondition, mapper: Mapper): Mention | undefined {
  const span = locate(labelled);
  if (!span) return undefined;
  const overlap = ({ start, end }: Span) => Math.min(end, span.end) - Math.max(start, span.start);
  const { mentions } = mapper.tag({ id: String(labelled.line), patient: "", text: labelled.sentence });
  return mentions.filter((mention) => overlap(mention) > 0).sort((a, b) => overlap(b) - overlap(a))[0];
}

/** Each condition is judged by the mention that overlaps it most. */
export function scoreContext(conditions: readonly LabelledCondition[], mapper: Mapper): ContextScores {
  const misses: ContextScores["misses"] = [];
  const pairs: { line: number; gold: ContextLabels; found: ContextLabels }[] = [];
  for (const labelled of conditions) {
    const mention = mentionOf(labelled, mapper);
    const { line, labels } = labelled;
    if (mention)
      pairs.push({ line, gold: labels, found: { ...mention, "not the patient": mention.subject !== "patient" } });
    else misses.push({ line, miss: "not tagged" });
  }
  const attributes = CONTEXT_ATTRIBUTES.map((attribute) => {
    const counts = { truePositives: 0, falsePositives: 0, falseNegatives: 0 };
    for (const { line, gold, found } of pairs) {
      if (gold[attribute] !== found[attribute]) {
        counts[gold[attribute] ? "falseNegatives" : "falsePositives"]++;
        misses.push({ line, miss: `${gold[attribute] ? "missed" : "wrongly"} ${attribute}` });
      } else if (gold[attribute]) counts.truePositives++;
    }
    return { attribute, ...counts, ...precisionRecall(counts) };
  });
  return { conditions: conditions.length, tagged: ratio(pairs.length, conditions.length), attributes, misses };
}

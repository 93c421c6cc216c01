import { withChosenIndex } from "../../engine/choose-index.js";
import { type Counts, type PrecisionRecall, precisionRecall, ratio } from "../../evaluation/precision-recall.js";
import { inSplit, type Split } from "../../evaluation/split.js";
import type { Mapper } from "../../mapper/create-mapper.js";
import type { Mention } from "../../mapper/mention.js";
import { RefusedError } from "../../platform/errors.js";
import { linesOf, readText } from "../../platform/files/read-text.js";
import type { Span } from "../../text/span.js";

const CONTEXT_ATTRIBUTES = ["negated", "historical", "hypothetical", "not the patient"] as const;

type ContextLabels = Record<(typeof CONTEXT_ATTRIBUTES)[number], boolean>;

interface LabelledCondition {
  line: number;
  condition: string;
  sentence: string;
  labels: ContextLabels;
}

/** Reads the test kit of NegEx and ConText: tab-separated with a header, and no quoting. */
async function readNegexKit(path: string): Promise<LabelledCondition[]> {
  const conditions: LabelledCondition[] = [];
  for (const [position, row] of linesOf(readText(path)).entries()) {
    if (position === 0 || !row.trim()) continue;
    const [, condition, sentence, ...cells] = row.split("\t");
    const [negation, temporality, experiencer] = cells.map((cell) => cell.trim().toLowerCase());
    if (!experiencer || !/^(negated|affirmed|possible)$/.test(negation)) {
      throw new RefusedError(
        `${path}, line ${position + 1}: expected a number, condition, sentence, negation, temporality and experiencer, with tabs between.`,
      );
    }
    const labels = {
      negated: negation === "negated",
      historical: temporality === "historical",
      hypothetical: temporality === "not particular" || temporality === "hypothetical",
      "not the patient": experiencer !== "patient",
    };
    conditions.push({ line: position + 1, condition, sentence, labels });
  }
  if (conditions.length === 0) throw new RefusedError(`${path} holds no labelled sentences.`);
  return conditions;
}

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
function scoreContext(conditions: readonly LabelledCondition[], mapper: Mapper): ContextScores {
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

export interface EvaluateContextOptions {
  /** The NegEx test kit's table. */
  gold: string;
  split?: Split;
  index?: string;
  /** A table of extra context rules. */
  rules?: string;
}

/** Scores negation, temporality and experiencer on the NegEx and ConText test kit. */
export async function evaluateContext({ gold, split = "all", index, rules }: EvaluateContextOptions) {
  const conditions = await readNegexKit(gold);
  // The kit names no reports, so it is split by sentence.
  const chosen = inSplit(conditions, ({ sentence }) => sentence.toLowerCase(), split);
  return withChosenIndex([], { index, rules }, async ({ mapper }) => scoreContext(chosen, mapper));
}

import { idsInSplit, type Split } from "../../evaluation/split.js";
import { openIndex } from "../../indexing/open-index.js";
import { type LabelledCondition, readNegexKit } from "./read-negex-kit.js";
import { type ContextScores, scoreContext } from "./score-context.js";

export interface EvaluateContextOptions {
  /** The NegEx test kit's table. */
  gold: string;
  split?: Split;
  index?: string;
  /** A table of extra context rules. */
  rules?: string;
}

/** Scores negation, temporality and experiencer on the NegEx and ConText test kit. */
export async function evaluateContext({
  gold,
  split = "all",
  index: folder,
  rules,
}: EvaluateContextOptions): Promise<ContextScores> {
  const conditions = await readNegexKit(gold);
  // The kit names no reports, so it is split by sentence.
  const idOf = ({ sentence }: LabelledCondition) => sentence.toLowerCase();
  const ids = idsInSplit(conditions.map(idOf), split);
  const index = await openIndex(folder, { rules });
  try {
    return scoreContext(
      conditions.filter((condition) => ids.has(idOf(condition))),
      index.mapper,
    );
  } finally {
    index.close();
  }
}

import type { Row } from "../../engine/task.js";
import { createGrounder } from "../../models/asking/create-grounder.js";
import type { OutputShape } from "./output-shape.js";

/** The rows of an answer that a user wrote, or undefined if it has the wrong shape or a quote that is not in `text`. */
export function readAnswer(output: OutputShape, answer: unknown, text: string): Row[] | undefined {
  const grounder = createGrounder(text);
  const rows = output.rowsOf(answer, grounder);
  return grounder.dropped.absent === 0 ? rows : undefined;
}

/** What a run asked of its model. It holds no note text, and goes into the manifest as it is. */
export interface ModelSummary {
  name: string;
  /** The endpoint, or a hash of the model's file or settings. */
  source: string;
  mode: "live" | "offline" | "dry run";
  /** Made in this run, failed attempts included. In a dry run these and their tokens are estimates. */
  calls: number;
  promptTokens: number;
  replyTokens: number;
  cost?: number;
  /** Answers taken from the run store, and the tokens that they once cost. */
  replayed: { calls: number; promptTokens: number; replyTokens: number };
  /** How many questions went unanswered, by reason. */
  failures: Record<string, number>;
}

export function emptySummary(
  { name, source }: { name: string; source: string },
  mode: ModelSummary["mode"],
): ModelSummary {
  const none = { calls: 0, promptTokens: 0, replyTokens: 0 };
  return { name, source, mode, ...none, replayed: { ...none }, failures: {} };
}

export function addCall(
  total: ModelSummary["replayed"],
  { promptTokens = 0, replyTokens = 0 }: { promptTokens?: number; replyTokens?: number } = {},
): void {
  total.calls++;
  total.promptTokens += promptTokens;
  total.replyTokens += replyTokens;
}

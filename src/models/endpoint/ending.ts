/** What a finish reason, as any server or LangChain class words it, says of a reply. */
export function endingOf(reason: unknown): "cut" | "filtered" | "broken" | "whole" {
  if (/length|max_(output_)?tokens|context_window/i.test(String(reason))) return "cut";
  if (/filter|refusal|safety|recitation|guardrail/i.test(String(reason))) return "filtered";
  return /abort|error|cancel|time_?out|insufficient|incomplete|repetition/i.test(String(reason)) ? "broken" : "whole";
}

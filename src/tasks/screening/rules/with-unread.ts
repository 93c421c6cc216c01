import type { Unread } from "../../../timeline/event.js";
import type { Chart } from "../chart.js";
import type { Rule } from "../protocol/protocol.js";
import { unreadForLeaf } from "../unread.js";
import type { Outcome } from "./outcome.js";

const datesOf = ({ evidence }: Outcome) => evidence.map(({ note }) => note.date ?? "");

/** What a rule that has no parts found, weighed against what could not be read. */
export function withUnread(result: Outcome, chart: Chart, rule: Rule): Outcome {
  const { answer, evidence, restsOnSilence } = result;
  const all = unreadForLeaf(chart, rule);
  if (all.length === 0) return result;
  if (answer === "unknown") return { ...result, unread: all };
  if (!("set" in rule)) return result;

  const lastQuoted = datesOf(result).sort().at(-1) ?? "";
  const isLater = ({ evidence: { note } }: Unread) => (note.date ?? "9") > lastQuoted && !isQuoted(note);
  const isQuoted = (note: Unread["evidence"]["note"]) => evidence.some((quote) => quote.note === note);
  const isValue = rule.kind === "measurement" || rule.kind === "result";
  // No diagnosis changes a value, and nothing undoes what the patient once had.
  const unread = all.filter((part) => {
    if (isValue) return part.of !== "condition" && (restsOnSilence ? !isQuoted(part.evidence.note) : isLater(part));
    return answer === "not met";
  });
  if (unread.length === 0) return result;
  const isOpen = restsOnSilence && unread.some((part) => !isQuoted(part.evidence.note));
  return isOpen ? { ...result, answer: "unknown", ifAbsent: "unknown", unread } : { ...result, unread };
}

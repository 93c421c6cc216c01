import type { Index } from "../../../indexing/open-index.js";
import type { Note } from "../../../input/note.js";
import { createLineage } from "../../../ontology/hierarchy.js";
import { today } from "../../../text/day.js";
import { holds } from "../../../text/patterns.js";
import type { Span } from "../../../text/span.js";
import type { InferenceLabel } from "../pair.js";
import {
  type AbnormalValue,
  findSeries,
  judgeAbnormal,
  judgeCondition,
  judgeThreshold,
  judgeTrend,
  readAbnormalValues,
} from "./judge-results.js";
import { judgeAge, judgeDuration, judgeOrder } from "./judge-times.js";
import {
  createPieceReader,
  INFERENCE_CUES,
  isOwn,
  type Judgement,
  labelOf,
  type Piece,
  type Premise,
} from "./premise.js";

const opposite = ({ label, spans }: Judgement): Judgement => ({
  label: label && label !== "neutral" ? labelOf(label === "contradiction") : label,
  spans,
});

const MEANINGS = new Map(INFERENCE_CUES.entries("means"));
const SHORTHAND = new RegExp(`\\b${INFERENCE_CUES.anyOf("means")}\\b`, "gi");
const spellOut = (text: string): string =>
  text.replace(SHORTHAND, (found) => MEANINGS.get(found.toLowerCase()) ?? found);

function judgeClaim(claim: Piece[], hypothesis: Note, premise: Premise, conditions: AbnormalValue[]): Judgement[] {
  const is = (pattern: string) => holds(claim, `^ (${pattern}) $`);
  const codes = claim.find(({ concept }) => concept)?.concept?.codes ?? [];
  const series = () => findSeries(premise.tagged(), codes);
  const level = is("test . | . test") && claim.find(({ role }) => role !== "test")?.role;
  if (is("event")) return judgeCondition(premise, codes, conditions);
  if (level === "high" || level === "low") return judgeAbnormal(series(), [{ side: level }]);
  if (level === "rose" || level === "fell") return judgeTrend(series(), level === "rose" ? 1 : -1);
  if (level === "normal" || level === "abnormal") {
    const findings = judgeAbnormal(series(), [{ side: "high" }, { side: "low" }]);
    return level === "normal" ? findings.map(opposite) : findings;
  }
  if (is("event (before|after) (event|date)")) {
    const [left, { role }, right] = claim;
    return judgeOrder(premise, hypothesis, role === "before" ? [left, right] : [right, left]);
  }
  const value = claim.at(-1)?.value;
  if (!value) return [];
  if (is("test value")) return judgeThreshold(series(), value);
  if (is("event lasting+ value")) return judgeDuration(premise, claim[0], value);
  return is("value") ? judgeAge(premise.note.text, value) : [];
}

/** Judges a hypothesis that is, in all its words, one claim about a value or a time, on which the premise is of one mind. */
export function createInferenceRules({ mapper, ontology }: Index) {
  const readPieces = createPieceReader();
  const lineageOf = createLineage(ontology);
  const conditions = readAbnormalValues();
  // Each side is tagged alone, so that nothing runs from one into the other, and with a date, so that "ago" is read.
  const tag = (note: Note) => mapper.tag({ ...note, date: note.date ?? today() });
  const isKindOf: Premise["isKindOf"] = (mention, codes) =>
    isOwn(mention) && mention.concept !== null && lineageOf(mention.concept).some(({ id }) => codes.includes(id));
  const isEvent: Premise["isEvent"] = (claimed) => (piece) => {
    const mention = piece?.mention;
    if (!mention || mention.negated || mention.status === "planned" || mention.status === "declined") return false;
    return isKindOf(mention, claimed.concept?.codes ?? []);
  };

  return (note: Note, claimed: string): { label: InferenceLabel; spans: Span[] } | undefined => {
    const premise = { note, tagged: () => tag(note), pieces: () => readPieces(tag(note)), isKindOf, isEvent };
    const hypothesis = { ...note, text: spellOut(claimed) };
    const pieces = readPieces(tag(hypothesis));
    const claim = pieces.filter(({ role }) => !["not", "range", "age"].includes(role));
    const isDenied = pieces.filter(({ role }) => role === "not").length % 2 === 1;
    const findings = judgeClaim(claim, hypothesis, premise, conditions).map((each) =>
      isDenied ? opposite(each) : each,
    );
    const label = findings[0]?.label;
    if (!label || findings.some((each) => each.label !== label)) return undefined;
    const spans = findings.flatMap((each) => each.spans).map(({ start, end }) => ({ start, end }));
    const distinct = new Map(spans.map((span) => [`${span.start} ${span.end}`, span]));
    return { label, spans: [...distinct.values()].sort((a, b) => a.start - b.start) };
  };
}

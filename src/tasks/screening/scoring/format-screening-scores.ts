import type { ScreeningScore } from "../../../evaluation/score-criterion.js";
import { counted } from "../../../platform/format-count.js";
import { formatTable, printable } from "../../../platform/tables/format-table.js";
import type { Miss, ScreeningScores } from "./score-screening.js";

const HEADER = [
  "criterion",
  "met P",
  "met R",
  "specificity",
  "met F1",
  "not met P",
  "not met R",
  "not met F1",
  "overall F1",
  "AUC",
];
const MISSES_SHOWN = 100;
const QUOTES_SHOWN = 3;
const LONGEST_QUOTE = 160;

function scoreRow(name: string, { met, notMet, specificity, overallF1, auc }: ScreeningScore): string[] {
  const figures = [
    met.precision,
    met.recall,
    specificity,
    met.f1,
    notMet.precision,
    notMet.recall,
    notMet.f1,
    overallF1,
    auc,
  ];
  return [name, ...figures.map((figure) => figure.toFixed(4))];
}

function missLines({ patient, criterion, gold, verdict, reason, evidence }: Miss): string[] {
  const quotes = evidence.slice(0, QUOTES_SHOWN).map(({ note, date, text }) => {
    const quote = text.replace(/\s+/g, " ");
    return `    ${note}, ${date ?? "undated"}: "${quote.length > LONGEST_QUOTE ? `${quote.slice(0, LONGEST_QUOTE)}...` : quote}"`;
  });
  return [`${criterion}, patient ${patient}: gold is ${gold}, verdict is ${verdict}`, `    ${reason}`, ...quotes].map(
    printable,
  );
}

/** The misses, then the official scorer's table, so that the score is the last thing on the screen. */
export function formatScreeningScores(scores: ScreeningScores): string {
  const { misses, criteria, micro, macro, unclear, unanswered } = scores;
  const rows = [
    ...criteria.map((score) => scoreRow(score.criterion, score)),
    scoreRow("micro", micro),
    scoreRow("macro", macro),
  ];
  const wrong = micro.falsePositives + micro.falseNegatives;
  const facts = [`${counted(scores.patients, "patient")}, ${counted(scores.scored, "label")} scored, ${wrong} wrong`];
  if (unanswered > 0) facts.push(`${unanswered} of those failed, not asked or missing`);
  if (unclear > 0) facts.push(`${unclear} unclear and not scored`);
  return [
    ...misses.slice(0, MISSES_SHOWN).flatMap(missLines),
    ...(misses.length > MISSES_SHOWN ? [`and ${misses.length - MISSES_SHOWN} more misses, which --json lists`] : []),
    ...(misses.length > 0 ? [""] : []),
    formatTable(HEADER, rows),
    "",
    `${facts.join("; ")}.`,
    `Overall micro F1: ${micro.overallF1.toFixed(4)}`,
  ].join("\n");
}

import { statSync } from "node:fs";
import type { Answered, Benchmark } from "../../evaluation/benchmark.js";
import { type Counts, ratio } from "../../evaluation/precision-recall.js";
import type { Note } from "../../input/note.js";
import { UnreadableError } from "../../platform/errors.js";
import { linesOf, readText } from "../../platform/files/read-text.js";
import { overlaps, type Span } from "../../text/span.js";
import type { Entity } from "../drugs/scoring/annotations.js";
import { readCorpus } from "../drugs/scoring/read-corpus.js";
import { armWords } from "./arms-task.js";

export interface LabelledAbstract {
  note: Note;
  /** In EBM-NLP, every token, of type `INT`, `PAR`, `OUT` or `O`. In the PICO Corpus, its labelled spans. */
  labels: Entity[];
  isByToken: boolean;
}

/** Reads EBM-NLP in SciBERT's token-a-line form, or a folder of the PICO Corpus's brat files. */
export async function readAbstracts(path: string): Promise<LabelledAbstract[]> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory();
  if (!isFolder && !path.endsWith(".ann")) return readEbmNlp(path);
  const { notes } = await readCorpus(path);
  if (!notes.some(({ gold }) => gold.entities.some(({ type }) => type === "intervention"))) {
    throw new UnreadableError(path, 'no span is labelled "intervention", so this is not the PICO Corpus');
  }
  return notes.map(({ note, gold }) => ({ note, labels: gold.entities, isByToken: false }));
}

/** The original spacing is lost, so the text is the tokens with a space after each. */
function readEbmNlp(path: string): LabelledAbstract[] {
  if (/\.(tar|tar\.gz|tgz|zip)$/i.test(path)) throw new UnreadableError(path, "unpack it, and name the folder");
  const abstracts: LabelledAbstract[] = [];
  for (const [at, line] of linesOf(readText(path)).entries()) {
    const [token, ...fields] = line.trim().split(/[ \t]+/);
    if (token === "") continue;
    if (token === "-DOCSTART-") {
      const id = /\((.+)\)/.exec(line)?.[1] ?? String(abstracts.length + 1);
      abstracts.push({ note: { id, patient: id, text: "" }, labels: [], isByToken: true });
      continue;
    }
    const abstract = abstracts.at(-1);
    const type = /^(?:[BI]-)?(INT|PAR|OUT|O)$/.exec(fields.at(-1) ?? "")?.[1];
    if (!abstract || !type) {
      throw new UnreadableError(path, "EBM-NLP has a -DOCSTART- line, then a token and its label on each line", at + 1);
    }
    const start = abstract.note.text.length;
    abstract.labels.push({ type, start, end: start + token.length });
    abstract.note.text += `${token} `;
  }
  return abstracts;
}

/** Scores spans against the tokens of one type. A token counts as found if any span touches it. */
function countTokens(tokens: readonly Entity[], type: string, spans: readonly Span[]): Counts {
  const found = tokens.filter((token) => spans.some((span) => overlaps(span, token)));
  const countWanted = (among: readonly Entity[]) => among.filter((token) => token.type === type).length;
  const truePositives = countWanted(found);
  return {
    truePositives,
    falsePositives: found.length - truePositives,
    falseNegatives: countWanted(tokens) - truePositives,
  };
}

/** 0 unless most of the shorter name's words are in the longer. Bare control groups have no words, and are alike. */
function likeness(a: Set<string>, b: Set<string>): number {
  if (a.size + b.size === 0) return 1;
  const shared = [...a].filter((word) => b.has(word)).length;
  return shared * 2 > Math.min(a.size, b.size) ? shared / Math.max(a.size, b.size) : 0;
}

/** In EBM-NLP, an arm is a run of intervention tokens. */
function armSpans({ labels }: LabelledAbstract): Span[] {
  const spans: Span[] = [];
  for (const [at, { type, start, end }] of labels.entries()) {
    if (type === "INT" && labels[at - 1]?.type === "INT") spans[spans.length - 1].end = end;
    else if (["INT", "intervention", "control"].includes(type)) spans.push({ start, end });
  }
  return spans;
}

/** Pairs the arms one to one, the most alike first. */
function countArms({ gold, rows }: Answered<LabelledAbstract>): Counts {
  const wanted = armSpans(gold).map(({ start, end }) => armWords(gold.note.text.slice(start, end)));
  const listed = rows.map(({ value }) => armWords(value ?? ""));
  const pairs = wanted.flatMap((arm) => listed.map((answer) => ({ arm, answer, score: likeness(arm, answer) })));
  const paired = new Set<Set<string>>();
  for (const { arm, answer, score } of pairs.sort((a, b) => b.score - a.score)) {
    if (score > 0 && !paired.has(arm) && !paired.has(answer)) paired.add(arm).add(answer);
  }
  const right = paired.size / 2;
  return { truePositives: right, falsePositives: listed.length - right, falseNegatives: wanted.length - right };
}

export const benchmark: Benchmark<LabelledAbstract> = {
  read: readAbstracts,
  description:
    "EBM-NLP counts intervention tokens. The PICO Corpus counts arms, paired by their words; a list is right with none missed or added.",
  rowsOf: (gold) =>
    armSpans(gold).map((span) => ({
      value: gold.note.text.slice(span.start, span.end),
      spans: [span],
      source: "rules",
    })),
  tally(answered) {
    const { isByToken, labels } = answered.gold;
    const spans = answered.rows.flatMap((row) => row.spans);
    return new Map([isByToken ? ["tokens", countTokens(labels, "INT", spans)] : ["arms", countArms(answered)]]);
  },
  scores(answered): Record<string, number> {
    if (answered.some(({ gold }) => gold.isByToken)) return {};
    const right = answered.map(countArms).filter((counts) => counts.falsePositives + counts.falseNegatives === 0);
    return { "arm lists right": ratio(right.length, answered.length) };
  },
};

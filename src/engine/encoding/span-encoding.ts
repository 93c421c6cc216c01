import { type Index, openStarter } from "../../indexing/open-index.js";
import { type Example, LINK_OUTPUTS, UNKNOWN } from "../../models/encoder/encoder-file.js";
import type { Encoder } from "../../models/encoder/open-encoder.js";
import type { Pieces, WordPieces } from "../../models/encoder/word-pieces.js";
import type { ModelInput } from "../../models/onnx-runtime.js";
import type { Group } from "../../ontology/concept.js";
import { mean, sum } from "../../platform/collections.js";
import { firstWhere } from "../../text/first-where.js";
import type { Span } from "../../text/span.js";
import type { Encoding, Finding, Target } from "../task.js";
import { joinParts, windowsOver } from "./windows.js";

/** A run of words, both ends included. */
interface Chunk {
  type: string;
  first: number;
  last: number;
}

const [OUTSIDE, BEGIN, INSIDE] = [0, 1, 2];

/** Each word's BIO tag. A word in chunks of several types has their tags joined, as "B-ADE|B-Drug". */
function tagWords(count: number, chunks: readonly Chunk[]): string[] {
  const tags = Array.from({ length: count }, () => new Map<string, string>());
  // Of two chunks of one type that overlap, the longer is kept.
  for (const { type, first, last } of chunks.toSorted((a, b) => b.last - b.first - (a.last - a.first))) {
    const own = tags.slice(first, last + 1);
    if (own.some((tag) => tag.has(type))) continue;
    for (const [at, tag] of own.entries()) tag.set(type, `${at === 0 ? "B" : "I"}-${type.replaceAll("|", "/")}`);
  }
  return tags.map((tag) => [...tag.values()].sort().join("|") || "O");
}

function typesIn(labels: readonly string[]): string[] {
  return [...new Set(labels.flatMap((label) => (label === "O" ? [] : label.split("|").map((tag) => tag.slice(2)))))];
}

/** The likeliest states in which no chunk starts inside (Viterbi). A word has a weight for each state. */
function likeliestStates(weights: readonly number[][]): number[] {
  let best = [0, Number.NEGATIVE_INFINITY, Number.NEGATIVE_INFINITY];
  const cameFrom = weights.map((weight) => {
    const inChunk = best[BEGIN] > best[INSIDE] ? BEGIN : INSIDE;
    const any = best[OUTSIDE] >= best[inChunk] ? OUTSIDE : inChunk;
    const before = [any, any, inChunk];
    best = before.map((from, state) => best[from] + Math.log(weight[state]));
    return before;
  });
  let state = best.indexOf(Math.max(...best));
  const states = weights.map(() => OUTSIDE);
  for (let at = weights.length - 1; at >= 0; state = cameFrom[at--][state]) states[at] = state;
  return states;
}

/** The chunks that each word's logits stand for, in order. `chance` is that of the least sure word. */
export function findChunks(logits: readonly ArrayLike<number>[], labels: readonly string[]) {
  const odds = logits.map((row) => labels.map((_, at) => Math.exp(row[at])));
  const chunks: (Chunk & { chance: number })[] = [];
  for (const type of typesIn(labels)) {
    const stateOf = labels.map((label) => {
      const tags = label.split("|");
      return tags.includes(`B-${type}`) ? BEGIN : tags.includes(`I-${type}`) ? INSIDE : OUTSIDE;
    });
    const weights = odds.map((row) =>
      [OUTSIDE, BEGIN, INSIDE].map((state) => sum(row.filter((_, at) => stateOf[at] === state))),
    );
    for (const [at, state] of likeliestStates(weights).entries()) {
      if (state === BEGIN) chunks.push({ type, first: at, last: at, chance: 1 });
      if (state === OUTSIDE) continue;
      const chunk = chunks[chunks.length - 1];
      chunk.last = at;
      chunk.chance = Math.min(chunk.chance, weights[at][state] / sum(weights[at]));
    }
  }
  return chunks.sort((a, b) => a.first - b.first);
}

/** The token type of a mention's first word. Its other words have the next. Trained encoders depend on these. */
const HINTS: Partial<Record<Group, number>> = { drug: 2, disorder: 4, finding: 6, procedure: 8, lab: 10 };

let starter: Promise<Index> | undefined;

/** The words from `first` to `last` that a span touches. */
function wordsAt({ words }: Pieces, { start, end }: Span): { first: number; last: number } {
  return {
    first: firstWhere(words.length, (at) => words[at].end > start),
    last: firstWhere(words.length, (at) => words[at].start >= end) - 1,
  };
}

/**
 * Splits a text, and tells the encoder through token types where the mapper finds concepts: a small model knows few
 * drugs and diseases. Only the starter vocabulary is asked, so that an encoder reads alike with any index.
 */
async function hintedPieces(text: string, tokenizer: WordPieces) {
  starter ??= openStarter();
  const pieces = tokenizer.split(text);
  /** Where the pieces of a word begin. One past the last word is their end. */
  const pieceOf = (word: number): number => pieces.words[word]?.piece ?? pieces.ids.length;
  const hints = pieces.ids.map(() => 0);
  for (const mention of (await starter).mapper.tag({ id: "", patient: "", text }).mentions) {
    const hint = mention.concept && !mention.nested && HINTS[mention.concept.group];
    const { first, last } = wordsAt(pieces, mention);
    if (hint && first <= last) {
      hints.fill(hint + 1, pieceOf(first), pieceOf(last + 1)).fill(hint, pieceOf(first), pieceOf(first + 1));
    }
  }
  const inputOf = ({ start, end }: Span): Required<ModelInput> => ({
    ids: joinParts(tokenizer, [pieces.ids.slice(start, end)]).ids,
    types: [0, ...hints.slice(start, end), 0],
  });
  return { ...pieces, pieceOf, inputOf };
}

const { ranks: RANKS, width: WIDTH } = LINK_OUTPUTS;

/** The anchors, given in order by their first pieces, that a value may belong to: the nearest few on each side. */
function nearbyAnchors(anchors: readonly number[], value: number, reach: number) {
  const lowest = firstWhere(anchors.length, (at) => anchors[at] > value) - RANKS / 2;
  return Array.from({ length: RANKS }, (_, rank) => ({ anchor: lowest + rank, rank })).filter(
    ({ anchor }) => Math.abs(anchors[anchor] - value) <= reach,
  );
}

/** From 0 to 1. It takes what follows the labels in each one's first piece, as losses.py does. */
function linkChance(value: Float32Array, anchor: Float32Array, rank: number): number {
  let product = 0;
  for (let at = RANKS; at < RANKS + WIDTH; at++) product += value[at] * anchor[at + WIDTH];
  return 1 / (1 + Math.exp(-value[rank] - product / WIDTH));
}

interface SpanOptions {
  /** The field that holds a row's type. Without one, all rows have the same. */
  field?: string;
  /** The type of the rows' targets. With it, each other span is read with the anchors that it belongs to. */
  anchor?: string;
  /** Turns a row of the task's own into such rows. */
  prepare?(row: Finding): Finding[];
  /** Turns a row for each span, or for each link and anchor, into the task's own. */
  finish?(rows: Finding[], text: string, targets?: readonly Target[]): Finding[];
}

const UNTYPED = "found";
/** Of both spans and their link all being right. */
const LEAST_LINK_CHANCE = 0.6;

/** Each word's outputs: the mean of its pieces' for the labels, and its first piece's for links. */
async function readWords(text: string, encoder: Encoder) {
  const { ids, words, pieceOf, inputOf } = await hintedPieces(text, encoder.pieces);
  const outputs: Float32Array[] = [];
  for (const { own, ...window } of windowsOver(ids.length, encoder.window - 2)) {
    const rows = await encoder.run(inputOf(window));
    outputs.push(...rows.slice(own.start - window.start + 1, own.end - window.start + 1));
  }
  return words.map((word, at) => {
    const own = outputs.slice(word.piece, pieceOf(at + 1));
    const logits = encoder.labels.map((_, label) => mean(own.map((row) => row[label])));
    return { ...word, logits, forLinks: own[0].subarray(logits.length) };
  });
}

/** Entity tagging, and with an anchor the classification of each nearby pair, both in one pass over the text. */
export function spanEncoding({
  field,
  anchor,
  prepare = (row) => [row],
  finish = (rows) => rows,
}: SpanOptions): Encoding {
  const typeOf = ({ fields }: Finding): string => (field && fields?.[field]) || UNTYPED;
  return {
    swapsMentions: field !== undefined,
    hasLinks: anchor !== undefined,
    keysOf: (row) =>
      prepare(row).flatMap((each) =>
        each.spans.map(({ start, end }) => `${start} ${end} ${typeOf(each)} ${each.target?.start}`),
      ),
    claimOf: (row) => ({ group: "", label: field && row.fields?.[field] === null ? null : typeOf(row) }),
    answers: field ? typesIn : undefined,

    async examples({ tagged, ...sample }, { pieces: tokenizer, window }, labelOf) {
      const [rows, doubtful] = [sample.rows, sample.doubtful ?? []].map((own) => own.flatMap(prepare));
      const pieces = await hintedPieces(tagged.note.text, tokenizer);
      const { ids, words } = pieces;
      const chunkAt = (span: Span, type: string): Chunk[] =>
        [{ type, ...wordsAt(pieces, span) }].filter(({ first, last }) => first <= last);
      const valuesOf = (row: Finding) => row.spans.flatMap((span) => chunkAt(span, typeOf(row)));
      const anchorOf = ({ target }: Finding) => (anchor && target ? chunkAt(target, anchor) : []);
      const chunks = rows.flatMap((row) => [...valuesOf(row), ...anchorOf(row)]);
      const names = tagWords(words.length, chunks);
      const wordTags = names.map(labelOf);
      for (const { first, last } of doubtful.flatMap(valuesOf)) {
        for (let at = first; at <= last; at++) if (names[at] === "O") wordTags[at] = UNKNOWN;
      }
      const tags = words.flatMap(({ piece }, at) => Array<number>(pieces.pieceOf(at + 1) - piece).fill(wordTags[at]));

      const pieceOf = ({ first }: Chunk) => words[first].piece;
      const piecesOf = (isAnchor: boolean) => [
        ...new Set(chunks.filter(({ type }) => (type === anchor) === isAnchor).map(pieceOf)),
      ];
      const pairsOf = (row: Finding) => valuesOf(row).map((value) => `${pieceOf(value)} ${anchorOf(row).map(pieceOf)}`);
      const [linked, unsure] = [rows, doubtful].map((among) => new Set(among.flatMap(pairsOf)));
      const [anchors, values] = [piecesOf(true).sort((a, b) => a - b), piecesOf(false)];
      return windowsOver(ids.length, window - 2).map(({ start, end }): Example => {
        const links: Example["links"] = [];
        const isInside = (piece: number) => piece >= start && piece < end;
        for (const value of values.filter(isInside)) {
          for (const { anchor: at, rank } of nearbyAnchors(anchors, value, window / 2)) {
            const pair = `${value} ${anchors[at]}`;
            if (!isInside(anchors[at]) || unsure.has(pair)) continue;
            links.push([value - start + 1, anchors[at] - start + 1, rank, Number(linked.has(pair))]);
          }
        }
        const inputs = [pieces.inputOf({ start, end })];
        return { inputs, tags: [UNKNOWN, ...tags.slice(start, end), UNKNOWN], links };
      });
    },

    async read({ note: { text } }, encoder, targets) {
      const words = await readWords(text, encoder);
      const logits = words.map((word) => word.logits);
      const found = findChunks(logits, encoder.labels).map(({ type, first, last, chance }) => {
        const span = { start: words[first].start, end: words[last].end };
        const fields = field ? { [field]: type } : undefined;
        const row: Finding = { value: text.slice(span.start, span.end), spans: [span], fields, source: "encoder" };
        return { ...words[first], type, row, chance };
      });
      const anchors = found.filter(({ type }) => type === anchor);
      const places = anchors.map(({ piece }) => piece);
      const rows = found.flatMap(({ type, row, piece, forLinks, chance }) => {
        if (anchor === undefined || type === anchor) return row;
        return nearbyAnchors(places, piece, encoder.window / 2).flatMap(({ anchor: at, rank }) => {
          const other = anchors[at];
          const isLikely = chance * other.chance * linkChance(forLinks, other.forLinks, rank) > LEAST_LINK_CHANCE;
          return isLikely ? { ...row, target: other.row.spans[0] } : [];
        });
      });
      return finish(rows, text, targets);
    },
  };
}

import { type Example, UNKNOWN } from "../../models/encoder/example.js";
import type { Encoder } from "../../models/encoder/open-encoder.js";
import { mean } from "../../platform/sum.js";
import type { Span } from "../../text/span.js";
import type { Encoding } from "../encoding.js";
import type { Row, Target } from "../task.js";
import { type Chunk, findChunks, tagWords, typesIn } from "./bio-tags.js";
import { hintedPieces, wordsAt } from "./hinted-pieces.js";
import { linkChance, nearbyAnchors } from "./links.js";
import { windowsOver } from "./windows.js";

interface SpanOptions {
  /** The field that holds a row's type. Without one, all rows have the same. */
  field?: string;
  /** The type of the rows' targets. With it, each other span is read with the anchors that it belongs to. */
  anchor?: string;
  /** Turns a row of the task's own into such rows. */
  prepare?(row: Row): Row[];
  /** Turns a row for each span, or for each link and anchor, into the task's own. */
  finish?(rows: Row[], text: string, targets?: readonly Target[]): Row[];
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
  const typeOf = ({ fields }: Row): string => (field && fields?.[field]) || UNTYPED;
  return {
    swapsMentions: field !== undefined,
    hasLinks: anchor !== undefined,
    keysOf: (row) =>
      prepare(row).flatMap((each) =>
        each.spans.map(({ start, end }) => `${start} ${end} ${typeOf(each)} ${each.target?.start}`),
      ),
    claimOf: (row) => ({ group: "", label: field && row.fields?.[field] === null ? null : typeOf(row) }),
    answers: field ? typesIn : undefined,

    async examples({ tagged, ...lesson }, { pieces: tokenizer, window }, labelOf) {
      const [rows, doubtful] = [lesson.rows, lesson.doubtful ?? []].map((own) => own.flatMap(prepare));
      const pieces = await hintedPieces(tagged.note.text, tokenizer);
      const { ids, words } = pieces;
      const chunkAt = (span: Span, type: string): Chunk[] =>
        [{ type, ...wordsAt(pieces, span) }].filter(({ first, last }) => first <= last);
      const valuesOf = (row: Row) => row.spans.flatMap((span) => chunkAt(span, typeOf(row)));
      const anchorOf = ({ target }: Row) => (anchor && target ? chunkAt(target, anchor) : []);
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
      const pairsOf = (row: Row) => valuesOf(row).map((value) => `${pieceOf(value)} ${anchorOf(row).map(pieceOf)}`);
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
        const row: Row = { value: text.slice(span.start, span.end), spans: [span], fields, source: "encoder" };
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

import type { WordPieces } from "../../models/encoder/word-pieces.js";
import type { ModelInput } from "../../models/onnx-runtime.js";
import type { Span } from "../../text/span.js";

/** A run of a text's pieces. It answers for those in `own`, and the rest is context that a neighbour answers for. */
export interface Window extends Span {
  own: Span;
}

/** Covers `count` pieces with the fewest windows of at most `room`, all about as long. */
export function windowsOver(count: number, room: number): Window[] {
  const margin = room >> 3;
  const windows = count === 0 ? 0 : Math.max(1, Math.ceil((count - 2 * margin) / (room - 2 * margin)));
  const step = Math.ceil((count - 2 * margin) / windows);
  return Array.from({ length: windows }, (_, at) => {
    const start = at * step;
    const end = Math.min(count, start + step + 2 * margin);
    return { start, end, own: { start: at === 0 ? 0 : start + margin, end: at === windows - 1 ? end : end - margin } };
  });
}

/** One sequence: the opening token, then each part with a closing token. The `second` parts have type 1. */
export function joinParts(
  { opening, closing }: WordPieces,
  first: readonly number[][],
  second: readonly number[][] = [],
): Required<ModelInput> {
  const closed = (parts: readonly number[][]) => parts.flatMap((part) => [...part, closing]);
  const head = [opening, ...closed(first)];
  const ids = [...head, ...closed(second)];
  return { ids, types: ids.map((_, at) => Number(at >= head.length)) };
}

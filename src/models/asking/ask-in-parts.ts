import { TooLongError } from "../chat-model.js";

/**
 * Asks about all the pieces at once and, where that is too long, about each half in turn. Gives a result a part, in order.
 * `ask` should pass `divisible` on in its request.
 */
export async function askInParts<Piece, Result>(
  pieces: readonly Piece[],
  ask: (part: readonly Piece[], divisible: boolean) => Promise<Result>,
): Promise<Result[]> {
  const divisible = pieces.length > 1;
  try {
    return [await ask(pieces, divisible)];
  } catch (error) {
    if (!(divisible && error instanceof TooLongError)) throw error;
    const middle = pieces.length >> 1;
    // In turn, so that a model which never stops talking costs one path down, not a call for every piece.
    return [...(await askInParts(pieces.slice(0, middle), ask)), ...(await askInParts(pieces.slice(middle), ask))];
  }
}

import { LINK_OUTPUTS } from "../../models/encoder/example.js";
import { firstWhere } from "../../text/first-where.js";

const { ranks: RANKS, width: WIDTH } = LINK_OUTPUTS;

/** The anchors, given in order by their first pieces, that a value may belong to: the nearest few on each side. */
export function nearbyAnchors(anchors: readonly number[], value: number, reach: number) {
  const lowest = firstWhere(anchors.length, (at) => anchors[at] > value) - RANKS / 2;
  return Array.from({ length: RANKS }, (_, rank) => ({ anchor: lowest + rank, rank })).filter(
    ({ anchor }) => Math.abs(anchors[anchor] - value) <= reach,
  );
}

/** From 0 to 1. It takes what follows the labels in each one's first piece, as losses.py does. */
export function linkChance(value: Float32Array, anchor: Float32Array, rank: number): number {
  let product = 0;
  for (let at = RANKS; at < RANKS + WIDTH; at++) product += value[at] * anchor[at + WIDTH];
  return 1 / (1 + Math.exp(-value[rank] - product / WIDTH));
}

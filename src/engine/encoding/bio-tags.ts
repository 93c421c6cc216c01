import { sum } from "../../platform/sum.js";

/** A run of words, both ends included. */
export interface Chunk {
  type: string;
  first: number;
  last: number;
}

const [OUTSIDE, BEGIN, INSIDE] = [0, 1, 2];

/** Each word's BIO tag. A word in chunks of several types has their tags joined, as "B-ADE|B-Drug". */
export function tagWords(count: number, chunks: readonly Chunk[]): string[] {
  const tags = Array.from({ length: count }, () => new Map<string, string>());
  // Of two chunks of one type that overlap, the longer is kept.
  for (const { type, first, last } of chunks.toSorted((a, b) => b.last - b.first - (a.last - a.first))) {
    const own = tags.slice(first, last + 1);
    if (own.some((tag) => tag.has(type))) continue;
    for (const [at, tag] of own.entries()) tag.set(type, `${at === 0 ? "B" : "I"}-${type.replaceAll("|", "/")}`);
  }
  return tags.map((tag) => [...tag.values()].sort().join("|") || "O");
}

export function typesIn(labels: readonly string[]): string[] {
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

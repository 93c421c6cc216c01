import { HYPHEN } from "./marks.js";
import { scanTokens, type Tokens, tokenize } from "./tokenize.js";

export interface PhraseMatch<Value> {
  /** Every value added under the phrase, in order. */
  values: readonly Value[];
  lastToken: number;
}

// An edge of the tree of phrases: the branch that it leaves, a token's hash, the branch that it leads to, and
// what lies beyond: a bit for each token that may follow, and one that says whether a phrase ends there.
const FROM = 0;
const HASH = 1;
const TO = 2;
const BEYOND = 3;
const EDGE_SIZE = 4;
const ROOT = 0;
const ENDS_PHRASE = 1;

const followerBit = (hash: number): number => 1 << (hash & 31 || 1);

/** Where an edge is in an open-addressed table, or else the free place where it belongs. */
function placeOf(edges: Int32Array, from: number, hash: number): number {
  const mask = edges.length - EDGE_SIZE;
  let at = (Math.imul(hash + from, 0x9e3779b1) >>> 8) & mask;
  while (edges[at + TO] !== ROOT && (edges[at + HASH] !== hash || edges[at + FROM] !== from)) {
    at = (at + EDGE_SIZE) & mask;
  }
  return at;
}

function enlarged(edges: Int32Array): Int32Array {
  const larger = new Int32Array(edges.length * 4);
  for (let at = 0; at < edges.length; at += EDGE_SIZE) {
    if (edges[at + TO] === ROOT) continue;
    const place = placeOf(larger, edges[at + FROM], edges[at + HASH]);
    for (let field = FROM; field <= BEYOND; field++) larger[place + field] = edges[at + field];
  }
  return larger;
}

/**
 * A few thousand cue phrases, looked up by token without regard to case or to hyphens between words. The mapper asks
 * hundreds of these tables about every token, so each is kept small and flat enough to stay in the processor's cache.
 */
export class PhraseTable<Value> {
  private edges: Int32Array = new Int32Array(64 * EDGE_SIZE);
  /** By branch. */
  private readonly values: (Value[] | undefined)[] = [undefined];
  /** A bit for each first token, since most tokens start no phrase. */
  private readonly mayStart = new Int32Array(256);

  add(phrase: string, value: Value): void {
    const { hashes, count } = scanTokens(phrase);
    let branch = ROOT;
    let at = -1;
    for (let position = 0; position < count; position++) {
      const hash = hashes[position];
      if (hash === HYPHEN && position > 0 && position < count - 1) continue;
      if (at >= 0) this.edges[at + BEYOND] |= followerBit(hash);
      if (this.values.length * 2 * EDGE_SIZE > this.edges.length) this.edges = enlarged(this.edges);
      const { edges } = this;
      at = placeOf(edges, branch, hash);
      if (edges[at + TO] === ROOT) {
        edges[at + FROM] = branch;
        edges[at + HASH] = hash;
        edges[at + TO] = this.values.push(undefined) - 1;
      }
      branch = edges[at + TO];
    }
    if (at >= 0) this.edges[at + BEYOND] |= ENDS_PHRASE;
    if (!this.values[branch]?.push(value)) this.values[branch] = [value];
    this.mayStart[(hashes[0] >> 5) & 255] |= 1 << hashes[0];
  }

  /** The longest phrase that starts at token `first` and ends before token `limit`. */
  longestAt(tokens: Tokens, first: number, limit = tokens.count): PhraseMatch<Value> | undefined {
    // Places that reach here as doubles would make V8 compile every caller again.
    const at = first | 0;
    const hash = tokens.hashes[at];
    return this.mayStart[(hash >> 5) & 255] & (1 << hash) ? this.follow(tokens.hashes, at, limit) : undefined;
  }

  private follow(hashes: Int32Array, first: number, limit: number): PhraseMatch<Value> | undefined {
    const { edges } = this;
    let longest = ROOT;
    let lastToken = first;
    let branch = ROOT;
    let beyond = ~0;
    for (let at = first; at >= 0 && at < limit; at++) {
      const hash = hashes[at];
      const edge = beyond & followerBit(hash) ? placeOf(edges, branch, hash) : -1;
      if (edge >= 0 && edges[edge + TO] !== ROOT) {
        branch = edges[edge + TO];
        beyond = edges[edge + BEYOND];
        if (!(beyond & ENDS_PHRASE)) continue;
        longest = branch;
        lastToken = at | 0;
      } else if (at === first || hash !== HYPHEN || hashes[at - 1] === HYPHEN) break;
    }
    return longest === ROOT ? undefined : { values: this.values[longest] as Value[], lastToken };
  }
}

const FILTER_SIZE = 1024;

/** Most tokens are in no given set, and one byte read says so several times faster than a Map can. */
export class HashMap<Value> extends Map<number, Value> {
  private readonly mayHold = new Uint8Array(FILTER_SIZE);

  override set(hash: number, value: Value): this {
    this.mayHold[hash & (FILTER_SIZE - 1)] = 1;
    return super.set(hash, value);
  }

  override get(hash: number): Value | undefined {
    return this.mayHold[hash & (FILTER_SIZE - 1)] === 0 ? undefined : super.get(hash);
  }

  override has(hash: number): boolean {
    return this.mayHold[hash & (FILTER_SIZE - 1)] !== 0 && super.has(hash);
  }
}

/** From the token hash of each key to its value. A key lists one or more words. */
export function wordMap<Value>(entries: Record<string, Value>): ReadonlyMap<number, Value> {
  const map = new HashMap<Value>();
  for (const [words, value] of Object.entries(entries)) for (const hash of tokenize(words).hashes) map.set(hash, value);
  return map;
}

export interface WordSet {
  has(hash: number): boolean;
}

/** The token hashes of some marks or words, given with spaces between them. Clinical words belong in a table. */
export function wordSet(words: string): WordSet {
  return wordMap({ [words]: true });
}

/** The first token from `first` to `last` that is in a set, or -1. */
export function findWord({ hashes }: Tokens, words: WordSet, first: number, last: number): number {
  for (let at = first; at <= last; at++) if (words.has(hashes[at])) return at;
  return -1;
}

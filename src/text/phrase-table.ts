import { HYPHEN } from "./marks.js";
import { scanTokens, type Tokens, tokenize } from "./tokenize.js";

export interface PhraseMatch<Value> {
  /** Every value added under the phrase, in order. */
  values: readonly Value[];
  lastToken: number;
}

// An edge of the tree of phrases: the branch that it leaves, a token's hash, and the branch that it leads to.
const FROM = 0;
const HASH = 1;
const TO = 2;
const EDGE_SIZE = 4;
const ROOT = 0;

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
    for (let field = FROM; field <= TO; field++) larger[place + field] = edges[at + field];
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
    for (let position = 0; position < count; position++) {
      const hash = hashes[position];
      if (hash === HYPHEN && position > 0 && position < count - 1) continue;
      if (this.values.length * 2 * EDGE_SIZE > this.edges.length) this.edges = enlarged(this.edges);
      const { edges } = this;
      const at = placeOf(edges, branch, hash);
      if (edges[at + TO] === ROOT) {
        edges[at + FROM] = branch;
        edges[at + HASH] = hash;
        edges[at + TO] = this.values.push(undefined) - 1;
      }
      branch = edges[at + TO];
    }
    if (!this.values[branch]?.push(value)) this.values[branch] = [value];
    this.mayStart[(hashes[0] >> 5) & 255] |= 1 << hashes[0];
  }

  /** The longest phrase that starts at token `first` and ends before token `limit`. */
  longestAt(tokens: Tokens, first: number, limit = tokens.count): PhraseMatch<Value> | undefined {
    const hash = tokens.hashes[first];
    return this.mayStart[(hash >> 5) & 255] & (1 << hash) ? this.follow(tokens.hashes, first, limit) : undefined;
  }

  private follow(hashes: Int32Array, first: number, limit: number): PhraseMatch<Value> | undefined {
    const { edges } = this;
    let longest: PhraseMatch<Value> | undefined;
    let branch = ROOT;
    for (let at = first; at >= 0 && at < limit; at++) {
      const next = edges[placeOf(edges, branch, hashes[at]) + TO];
      if (next !== ROOT) {
        branch = next;
        const values = this.values[next];
        if (values) longest = { values, lastToken: at };
      } else if (at === first || hashes[at] !== HYPHEN || hashes[at - 1] === HYPHEN) break;
    }
    return longest;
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

import { tokenize } from "./tokenize.js";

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

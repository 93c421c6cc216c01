// Maps a 32-bit key to 32-bit values. Pairs are stored sorted, a few hundred to a blob: with tens of millions
// of them, that builds many times faster than an SQLite index and still answers with at most one query.
import type { Database, Statement } from "better-sqlite3";

const CHUNK_SIZE = 2 ** 16;

/** A list of up to hundreds of millions of integers that never copies itself to grow. */
export class NumberList {
  length = 0;
  private readonly full: Int32Array[] = [];
  private last = new Int32Array(CHUNK_SIZE);

  push(value: number): void {
    this.last[this.length++ % CHUNK_SIZE] = value;
    if (this.length % CHUNK_SIZE > 0) return;
    this.full.push(this.last);
    this.last = new Int32Array(CHUNK_SIZE);
  }

  /** In order. A record of two or four numbers never straddles two chunks. */
  chunks(): Int32Array[] {
    return [...this.full, this.last.subarray(0, this.length % CHUNK_SIZE)];
  }
}

const PAIRS_PER_PAGE = 400;
const NONE: readonly number[] = [];

export class MultimapWriter {
  private readonly pairs = new NumberList();

  add(key: number, value: number): void {
    // The value comes first, so that a pair read as one little-endian 64-bit number sorts by key.
    this.pairs.push(value);
    this.pairs.push(key);
  }

  /** Returns the number of distinct pairs. */
  write(database: Database, table: string): number {
    const pageCount = Math.ceil(this.pairs.length / 2 / PAIRS_PER_PAGE) | 1;
    const ends = new Uint32Array(pageCount + 1);
    for (const pairs of this.pairs.chunks()) {
      for (let at = 1; at < pairs.length; at += 2) ends[((pairs[at] >>> 0) % pageCount) + 1] += 2;
    }
    for (let page = 0; page < pageCount; page++) ends[page + 1] += ends[page];
    const paged = new Uint32Array(this.pairs.length);
    for (const pairs of this.pairs.chunks()) {
      for (let at = 1; at < pairs.length; at += 2) {
        const page = (pairs[at] >>> 0) % pageCount;
        paged[ends[page]++] = pairs[at - 1];
        paged[ends[page]++] = pairs[at];
      }
    }
    database.exec(`CREATE TABLE ${table} (page INTEGER PRIMARY KEY, pairs BLOB NOT NULL)`);
    const insert = database.prepare(`INSERT INTO ${table} VALUES (?, ?)`);
    let count = 0;
    for (let page = 0; page < pageCount; page++) {
      const distinct = sortDistinct(paged.subarray(page === 0 ? 0 : ends[page - 1], ends[page]));
      insert.run(page, Buffer.from(distinct.buffer, distinct.byteOffset, distinct.byteLength));
      count += distinct.length / 2;
    }
    return count;
  }
}

function sortDistinct(pairs: Uint32Array): Uint32Array {
  new BigUint64Array(pairs.buffer, pairs.byteOffset, pairs.length / 2).sort();
  let kept = 0;
  for (let at = 0; at < pairs.length; at += 2) {
    if (kept > 0 && pairs[at] === pairs[kept - 2] && pairs[at + 1] === pairs[kept - 1]) continue;
    pairs[kept++] = pairs[at];
    pairs[kept++] = pairs[at + 1];
  }
  return pairs.subarray(0, kept);
}

export class Multimap {
  private readonly pages: (Uint32Array | undefined)[];
  private readonly select: Statement;

  constructor(database: Database, table: string) {
    this.pages = new Array(database.prepare(`SELECT max(page) + 1 FROM ${table}`).pluck().get() as number);
    this.select = database.prepare(`SELECT pairs FROM ${table} WHERE page = ?`).pluck();
  }

  /** In ascending order. */
  get(key: number): readonly number[] {
    const pairs = this.pages[key % this.pages.length] ?? this.read(key % this.pages.length);
    let low = 0;
    for (let high = pairs.length / 2; low < high; ) {
      const middle = (low + high) >>> 1;
      if (pairs[middle * 2 + 1] < key) low = middle + 1;
      else high = middle;
    }
    let values: number[] | undefined;
    for (let at = low * 2; at < pairs.length && pairs[at + 1] === key; at += 2) {
      values ??= [];
      values.push(pairs[at]);
    }
    return values ?? NONE;
  }

  private read(page: number): Uint32Array {
    const blob = this.select.get(page) as Buffer;
    this.pages[page] = new Uint32Array(blob.buffer, blob.byteOffset, blob.length / 4);
    return this.pages[page];
  }
}

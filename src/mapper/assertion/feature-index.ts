// A slot of the table: a feature's key, its row plus one, and the last mention that had it.
const KEY = 0;
const ROW = 1;
const MENTION = 2;
const SLOT_SIZE = 3;
const MOST_MENTIONS = 2 ** 30;

/** Finds a feature's row of weights. A mention has about 85 features, so this is one flat, open-addressed table. */
export class FeatureIndex {
  private readonly slots: Int32Array;
  private readonly bits: number;
  private mention = 0;

  constructor(keys: readonly number[]) {
    this.bits = Math.ceil(Math.log2(keys.length * 1.5 + 2));
    this.slots = new Int32Array(SLOT_SIZE << this.bits);
    for (let row = 0; row < keys.length; row++) {
      const at = this.placeOf(keys[row]);
      this.slots[at + KEY] = keys[row];
      this.slots[at + ROW] = row + 1;
    }
  }

  /** Where a key is, or else the free place where it belongs. Keys are hashes already. */
  private placeOf(key: number): number {
    const { slots } = this;
    let at = (key >>> (32 - this.bits)) * SLOT_SIZE;
    while (slots[at + ROW] !== 0 && slots[at + KEY] !== key) at = (at + SLOT_SIZE) % slots.length;
    return at;
  }

  startMention(): void {
    if (this.mention++ < MOST_MENTIONS) return;
    for (let at = MENTION; at < this.slots.length; at += SLOT_SIZE) this.slots[at] = 0;
    this.mention = 1;
  }

  /** A feature's row, or -1 if it has none or this mention has had it already. */
  take(key: number): number {
    const { slots, mention } = this;
    const at = this.placeOf(key);
    if (slots[at + MENTION] === mention) return -1;
    slots[at + MENTION] = mention;
    return slots[at + ROW] - 1;
  }
}

import type { Row } from "./rows.js";

const SLOT = 3;

/** Numbers the distinct values of a field from 0, by a 64-bit hash of their bytes. Ids too long for a number fit too. */
export class FieldTable {
  size = 0;
  // Each slot is the hash's two halves, then the value's number plus one.
  private slots = new Int32Array(1024 * SLOT);
  private high = 0;
  private low = 0;

  /** -1 if it was never added. */
  indexOf(row: Row, field: number): number {
    return this.size === 0 ? -1 : this.slots[this.find(row, field) + 2] - 1;
  }

  add(row: Row, field: number): number {
    if (this.size * 2 * SLOT >= this.slots.length) this.grow();
    const slot = this.find(row, field);
    if (this.slots[slot + 2] === 0) this.fill(slot, this.high, this.low, ++this.size);
    return this.slots[slot + 2] - 1;
  }

  private find({ bytes, starts }: Row, field: number): number {
    let high = 0x811c9dc5 | 0;
    let low = 0;
    for (let at = starts[field], end = starts[field + 1] - 1; at < end; at++) {
      high = Math.imul(high ^ bytes[at], 0x01000193);
      low = Math.imul(low + bytes[at], 0x2c1b3c6d);
      low ^= low >>> 15;
    }
    this.high = high;
    this.low = low;
    return this.slotOf(high, low);
  }

  private slotOf(high: number, low: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT - 1;
    for (let place = low & mask; ; place = (place + 1) & mask) {
      const slot = place * SLOT;
      if (slots[slot + 2] === 0 || (slots[slot] === high && slots[slot + 1] === low)) return slot;
    }
  }

  private fill(slot: number, high: number, low: number, number: number): void {
    this.slots[slot] = high;
    this.slots[slot + 1] = low;
    this.slots[slot + 2] = number;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let at = 0; at < old.length; at += SLOT) {
      if (old[at + 2] !== 0) this.fill(this.slotOf(old[at], old[at + 1]), old[at], old[at + 1], old[at + 2]);
    }
  }
}

/** For a field with few distinct values: works out each one's meaning once. */
export function memoizeField<Value>(field: number, meaningOf: (text: string) => Value): (row: Row) => Value {
  const table = new FieldTable();
  const values: Value[] = [];
  return (row) => {
    const index = table.add(row, field);
    if (index === values.length) values.push(meaningOf(row.text(field)));
    return values[index];
  };
}

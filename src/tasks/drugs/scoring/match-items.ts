import { overlaps } from "../../../text/span.js";
import type { Entity, Link } from "./corpus.js";

export type Mode = "strict" | "lenient";

export interface Matched<Item> {
  /** The system's items that match a gold item, without duplicates. */
  right: Item[];
  spurious: Item[];
  /** The gold items that nothing matches. The official count of misses is instead gold less `right`. */
  missed: Item[];
}

export function entitiesMatch(a: Entity, b: Entity, mode: Mode): boolean {
  if (a.type !== b.type) return false;
  return mode === "strict" ? a.start === b.start && a.end === b.end : overlaps(a, b);
}

export function linksMatch(a: Link, b: Link, mode: Mode): boolean {
  return a.type === b.type && entitiesMatch(a.value, b.value, mode) && entitiesMatch(a.drug, b.drug, mode);
}

/** The matching of n2c2 2018 track 2: a system item that matches an already claimed gold item counts for nothing. */
export function matchItems<Item>(gold: Item[], system: Item[], match: (a: Item, b: Item) => boolean): Matched<Item> {
  const claimed = new Set<Item>();
  const right: Item[] = [];
  const spurious: Item[] = [];
  for (const item of system) {
    const matches = gold.filter((other) => match(item, other));
    if (matches.length === 0) spurious.push(item);
    else if (!matches.some((other) => claimed.has(other))) right.push(item);
    for (const other of matches) claimed.add(other);
  }
  return { right, spurious, missed: gold.filter((item) => !claimed.has(item)) };
}

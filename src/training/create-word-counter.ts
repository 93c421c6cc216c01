import { WORDS } from "../models/encoder/word-pieces.js";
import { sum } from "../platform/sum.js";

const MOST_WORDS_KEPT = 4_000_000;
/** The trainer is fed each word as often as it counts, so a hospital's counts are scaled down to this many. */
const MOST_WORDS_FED = 50_000_000;

/** Counts words. One that only one patient's notes have, as most names and numbers are, is left out. */
export function createWordCounter() {
  const words = new Map<string, { count: number; onlyIn?: number }>();
  let prunedAt = MOST_WORDS_KEPT;
  return {
    add(text: string, patient: number): void {
      for (const word of text.match(WORDS) ?? []) {
        const entry = words.get(word);
        // A slice would keep its whole note in memory.
        if (!entry) words.set(structuredClone(word), { count: 1, onlyIn: patient });
        else {
          entry.count++;
          if (entry.onlyIn !== patient) entry.onlyIn = undefined;
        }
      }
      if (words.size < prunedAt) return;
      for (const [word, { onlyIn }] of words) if (onlyIn !== undefined) words.delete(word);
      prunedAt = words.size + MOST_WORDS_KEPT;
    },
    /** A line for each word, with a tab before its count. */
    table(): string {
      const shared = [...words].filter(([, { onlyIn }]) => onlyIn === undefined);
      const scale = Math.min(1, MOST_WORDS_FED / sum(shared.map(([, { count }]) => count)));
      return shared.map(([word, { count }]) => `${word}\t${Math.ceil(count * scale)}\n`).join("");
    },
  };
}

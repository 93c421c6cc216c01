import { createHash } from "node:crypto";

/** Numbers from 0 up to 1, the same ones for the same seeds on any machine. The generator is sfc32. */
export function seededRandom(...seeds: (string | number)[]): () => number {
  const digest = createHash("sha256").update(JSON.stringify(seeds)).digest();
  const state = Int32Array.from([0, 4, 8, 12], (at) => digest.readInt32LE(at));
  return () => {
    const next = state[0] + state[1] + state[3]++;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + next;
    return (next >>> 0) / 2 ** 32;
  };
}

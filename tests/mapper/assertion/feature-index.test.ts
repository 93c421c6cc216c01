import { expect, it } from "vitest";
import { FeatureIndex } from "../../../src/mapper/assertion/feature-index.js";

// These crowd the first and the last places of the table.
const KEYS = [-(2 ** 31), -3, -2, -1, 0, 1, 2, 2 ** 31 - 1];

it("each known feature gives its row, once a mention", () => {
  const index = new FeatureIndex(KEYS);
  for (let mention = 0; mention < 2; mention++) {
    index.startMention();
    expect(KEYS.map((key) => index.take(key))).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
    expect(KEYS.map((key) => index.take(key))).toEqual(KEYS.map(() => -1));
  }
});

it("an unknown feature has no row", () => {
  for (const keys of [KEYS, []]) {
    const index = new FeatureIndex(keys);
    index.startMention();
    expect([-4, 3, 12345].map((key) => index.take(key))).toEqual([-1, -1, -1]);
  }
});

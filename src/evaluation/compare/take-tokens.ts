import { estimateTokens } from "../../models/chat-model.js";

/** The items from the first on that fit in `limit` tokens. The first is kept whatever its length. */
export function takeTokens<Item>(items: readonly Item[], limit: number, textOf: (item: Item) => string): Item[] {
  let spent = 0;
  const over = items.findIndex((item) => {
    spent += estimateTokens(textOf(item));
    return spent > limit;
  });
  return items.slice(0, over < 0 ? undefined : Math.max(over, 1));
}

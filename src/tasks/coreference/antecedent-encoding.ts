import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import { findPronouns } from "./find-pronouns.js";

/** Each pronoun takes the nearest span that is linked to it. With none, its answer is unknown. */
export const antecedentEncoding = spanEncoding({
  anchor: "pronoun",
  finish: (rows, text, targets = findPronouns(text)) =>
    targets.map(({ start, end }) => {
      const linked = rows.filter(({ target }) => target?.start === start);
      const nearest = linked.findLast(({ spans }) => spans[0].start < start) ?? linked[0];
      return nearest ?? { value: null, spans: [], target: { start, end }, source: "encoder" };
    }),
});

import { documentEncoding } from "../../engine/encoding/document-encoding.js";
import { spanEncoding } from "../../engine/encoding/span-encoding.js";
import type { Encoding } from "../../engine/encoding.js";
import type { Row } from "../../engine/task.js";
import type { OutputShape } from "./output-shape.js";

/** A record's first field is its anchor, and each other field is linked to it. */
function recordEncoding(names: readonly string[]): Encoding {
  return spanEncoding({
    field: "name",
    anchor: names[0],
    prepare: ({ spans, fields, source }) =>
      names
        .filter((name) => fields?.[name])
        .map((name, at) => ({
          value: name,
          spans: [spans[at]],
          target: at > 0 ? spans[0] : undefined,
          fields: { name },
          source,
        })),
    finish: (rows) =>
      rows.flatMap((key): Row | [] => {
        if (key.target) return [];
        const own = [key, ...rows.filter(({ target }) => target === key.spans[0])];
        const found = names.map((name) => own.find(({ fields }) => fields?.name === name));
        const fields = Object.fromEntries(names.map((name, at) => [name, found[at]?.value ?? null]));
        return { ...key, fields, spans: found.flatMap((row) => row?.spans ?? []) };
      }),
  });
}

export function customEncoding({ kind, names }: OutputShape): Encoding {
  if (kind === "choice") return documentEncoding({ isExclusive: true });
  return kind === "spans" ? spanEncoding({ field: "label" }) : recordEncoding(names);
}

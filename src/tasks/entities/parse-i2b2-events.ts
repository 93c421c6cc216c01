import { UnreadableError } from "../../platform/unreadable-error.js";
import type { Entity } from "../drugs/scoring/corpus.js";

/** Reads an i2b2 2012 file by patterns, since its bare ampersands stop an XML parser. Untyped tags are left out. */
export function parseI2b2Events(xml: string, file: string): { text: string; entities: Entity[] } {
  const [, text, tags] = /<TEXT><!\[CDATA\[(.*?)\]\]><\/TEXT>(.*)/s.exec(xml.replaceAll("\r\n", "\n")) ?? [];
  if (!tags?.includes("<TAGS")) throw new UnreadableError(file, "an i2b2 2012 file has a TEXT and then its TAGS");
  const entities = [...tags.matchAll(/<(?:EVENT|TIMEX3) .*/g)].flatMap(([tag]) => {
    const [start, end, type] = ["start", "end", "type"].map((name) => new RegExp(` ${name}="([^"]*)"`).exec(tag)?.[1]);
    return type ? { type, start: Number(start), end: Number(end) } : [];
  });
  return { text, entities };
}

import { UnreadableError } from "../../../platform/errors.js";
import { codePointOffsets } from "../../../text/span.js";
import type { Annotations, Entity } from "./corpus.js";

const ENTITY = /^(T\S*)\s+(\S+) (\d+) (?:[\d; ]*[; ])?(\d+)(?:\t|\s*$)/;
const EVENT = /^(E\S*)\s+[^\s:]+:(\S+)/;
const STATUS = /^[AM]\S*\s+Status (\S+) (\S+)/gim;
const RELATION = /^(R\S*)\s+(\S+?)(?:-Drug)? [^\s:]+:(\S+) [^\s:]+:(\S+)/;

/** Reads brat standoff as the n2c2 evaluator does: a span runs over all its fragments, and arguments go by position. */
export function parseBrat(standoff: string, { file, text }: { file: string; text: string }): Annotations {
  const { toUtf16 } = codePointOffsets(text);
  const entities = new Map<string, Entity>();
  const triggers = new Map<string, string>();
  const relations = new Map<string, string[]>();
  for (const [index, line] of standoff
    .replace(/^\ufeff/, "")
    .split(/\r?\n/)
    .entries()) {
    const pattern = { T: ENTITY, E: EVENT, R: RELATION }[line[0]];
    if (!pattern) continue;
    const [, id, ...fields] = pattern.exec(line) ?? [];
    if (!id) throw new UnreadableError(file, "this is not brat standoff", index + 1);
    if (pattern === EVENT) triggers.set(id, fields[0]);
    else if (pattern === RELATION) relations.set(id, fields);
    else entities.set(id, { type: fields[0], start: toUtf16(Number(fields[1])), end: toUtf16(Number(fields[2])) });
  }
  const entityOf = (id: string): Entity => {
    const entity = entities.get(triggers.get(id) ?? id);
    if (!entity) throw new UnreadableError(file, `a line names ${id}, which the file does not define`);
    return entity;
  };
  for (const [, id, status] of standoff.matchAll(STATUS)) entityOf(id).status = status.toLowerCase();
  return {
    entities: [...entities.values()],
    links: [...relations.values()].map(([type, value, drug]) => ({
      type,
      value: entityOf(value),
      drug: entityOf(drug),
    })),
  };
}

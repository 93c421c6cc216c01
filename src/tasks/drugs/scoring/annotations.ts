import type { Note } from "../../../input/note.js";
import { UnreadableError } from "../../../platform/errors.js";
import { codePointOffsets, type Span } from "../../../text/span.js";

export interface Entity extends Span {
  type: string;
  /** Its brat attribute `Status`. */
  status?: string;
}

/** `type` is the attribute's: "Strength" for brat's `Strength-Drug`. */
export interface Link {
  type: string;
  value: Entity;
  drug: Entity;
}

/** The gold or a system's answer for one note, in file order. */
export interface Annotations {
  entities: Entity[];
  links: Link[];
}

export interface LabelledNote {
  note: Note;
  /** What a split keeps together: the note itself, or the paper that a sentence comes from. */
  document: string;
  gold: Annotations;
  /** The link types that were labelled in this note, where they are not all of the corpus's. */
  types?: readonly string[];
}

export interface Corpus {
  format: "n2c2" | "ADE corpus" | "PHEE" | "MACCROBAT";
  notes: LabelledNote[];
  /** Every document, scored or not, so that a split is the same in every setting. */
  documents: string[];
  /** The corpus's name for each relation type that it labels. Absent where all nine concepts are labelled as ours. */
  typeNames?: Readonly<Record<string, string>>;
  caveat?: string;
}

export function linkOf(type: string, value: Span, drug: Span): Link {
  return {
    type,
    value: { type, start: value.start, end: value.end },
    drug: { type: "Drug", start: drug.start, end: drug.end },
  };
}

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

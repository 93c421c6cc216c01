import { sha256 } from "../../platform/sha256.js";

interface Quote {
  start: number;
  text: string;
}

/** What a note's `.ann` file is made from. Offsets count code points. */
export interface BratRows {
  drugs: { patient: string; drug: Quote }[];
  relations: { type: string; drug: Quote; value: Quote }[];
}

const LONGEST_NAME_BYTES = 200;

/** A file name that stays inside its folder on every system, and is the id itself where it can be. */
export function safeFileName(id: string): string {
  const escaped = id.replace(
    /[\p{Cc}%/\\:*?"<>|]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)$)./giu,
    (character) => `%${character.charCodeAt(0).toString(16).padStart(2, "0").toUpperCase()}`,
  );
  if (Buffer.byteLength(escaped) <= LONGEST_NAME_BYTES) return escaped;
  return `${[...escaped].slice(0, 30).join("")}%%${sha256(id)}`;
}

/** One note's `.ann` file, with the types of n2c2 2018 track 2. */
export function bratStandoff({ drugs, relations }: BratRows): string {
  const ids = new Map<string, string>();
  const entities: string[] = [];
  const idOf = (type: string, { start, text }: Quote): string => {
    const entity = `${type} ${fragments(start, text)}`;
    if (!ids.has(entity)) {
      ids.set(entity, `T${ids.size + 1}`);
      entities.push(`T${ids.size}\t${entity}\n`);
    }
    return ids.get(entity) ?? "";
  };
  for (const { drug } of drugs) idOf("Drug", drug);
  const links = relations.map(
    ({ type, value, drug }, at) => `R${at + 1}\t${type}-Drug Arg1:${idOf(type, value)} Arg2:${idOf("Drug", drug)}\n`,
  );
  return [...entities, ...links].join("");
}

/** brat wants a fragment a line, and the n2c2 evaluator takes three at most, with no tab in their text. */
function fragments(start: number, text: string): string {
  const lines = [...text.matchAll(/[^\s](?:[^\t\r\n\v\f]*[^\s])?/g)];
  const kept = lines.length > 3 ? [lines[0], lines[1], lines[lines.length - 1]] : lines;
  const offset = (at: number) => start + [...text.slice(0, at)].length;
  const ranges = kept.map((line) => `${offset(line.index)} ${offset(line.index + line[0].length)}`);
  return `${ranges.join(";")}\t${kept.map(([line]) => line).join(" ")}`;
}
